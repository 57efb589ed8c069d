const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

// Round values from 0 to at least `most`.
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10((most || 1) / 4));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * 5 >= most);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, index) => index * step);
}

// `points` are [seconds, value], in order of time.
function lineChart(title, points) {
  const [left, right, top, bottom] = [48, 540, 10, 200];
  const xs = ticks(points.at(-1)[0]);
  const ys = ticks(largest(points, (point) => point[1]));
  const x = (value) => left + ((right - left) * value) / xs.at(-1);
  const y = (value) => bottom - ((bottom - top) * value) / ys.at(-1);
  const stride = Math.ceil(points.length / 500);
  const drawn = points.filter((_, index) => index % stride === 0 || index === points.length - 1);
  const [end, value] = points.at(-1);
  return card([title, " ", faint(commas(value))], svg("svg", { viewBox: "0 0 570 225", role: "img", "aria-label": title },
    ys.map((tick) => [
      svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, compact(tick)),
    ]),
    xs.map((tick) => svg("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, commas(tick) + " s")),
    svg("polyline", { points: drawn.map((point) => `${x(point[0])},${y(point[1])}`).join(" ") }),
    svg("circle", { cx: x(end), cy: y(value), r: 3 })));
}

// The operators' latest counts, summed at each moment.
function totalOverTime(rows, field) {
  const gains = rows.flatMap(({ fuzz_progress: points }) =>
    points.map((point, index) => [point.seconds, point[field] - (points[index - 1]?.[field] ?? 0)]));
  let total = 0;
  return gains.sort((a, b) => a[0] - b[0]).map(([seconds, gain]) => [seconds, (total += gain)]);
}

const progressCharts = (rows) => el("div", { class: "charts" },
  lineChart("Edges covered", totalOverTime(rows, "edges_covered")),
  lineChart("Executions", totalOverTime(rows, "executions")));

const lastGain = ({ fuzz_progress: points }) =>
  points.find((point) => point.edges_covered === points.at(-1).edges_covered).seconds;

const fuzzed = operators.filter((o) => o.fuzz_progress.length).sort((a, b) => lastGain(b) - lastGain(a));

const fuzzingView = (query) =>
  filtered(query, fuzzed, "operator", operatorText, {}, (chosen) => [
    progressCharts(chosen),
    card("Latest to find new edges first", table([
      ["Operator", operatorLink],
      ["Last new edge", (o) => commas(lastGain(o)) + " s", true],
      ["Executions", (o) => commas(o.fuzz_progress.at(-1).executions), true],
      ["Edges", (o) => meter(o.edges_covered, o.edges), true],
    ], chosen)),
  ]);

function latencyTable(latencies) {
  const longest = largest(latencies, (l) => Math.max(l.nanoseconds, l.old_nanoseconds));
  const bar = (kind, time) => time > 0 && el("div", { class: "bar " + kind, style: `width:${(100 * time) / longest}%` });
  const ratio = (l) => l.ratio > 0 && l.ratio.toFixed(2) + "×";
  const compared = [
    ["Before", (l) => l.ratio > 0 && commas(l.old_nanoseconds) + " ns", true],
    ["Ratio", (l) => (l.slower ? badge({ tone: "bad", text: ratio(l) + " slower" }) : ratio(l)), true],
  ];
  return table([
    ["Case", (l) => code(l.case)],
    ["Shapes", (l) => faint(l.dynamic ? "dynamic" : "static")],
    ["", (l) => el("div", { class: "bars" }, bar(l.slower ? "bad" : "", l.nanoseconds), bar("before", l.old_nanoseconds))],
    ["Time", (l) => commas(l.nanoseconds) + " ns", true],
    ...(latencies.some((l) => l.ratio) ? compared : []),
    ["Allocations", (l) => commas(l.allocations), true],
  ], [...latencies].sort((a, b) => b.slower - a.slower || b.nanoseconds - a.nanoseconds));
}

const latencyView = (query) =>
  filtered(query, run.latencies, "case", (l) => operatorText(l) + " " + l.case,
    { shapes: (l) => (l.dynamic ? "dynamic" : "static") },
    (chosen) => card("Time of one call", latencyTable(chosen)));
