const TONES = ["bad", "open", "good"];
const operators = worstFirst(run.operators, findingsOf)
  .sort((a, b) => TONES.indexOf(a.verdict.tone) - TONES.indexOf(b.verdict.tone));
const linesRun = (operator) => operator.lines - operator.lines_never_run.length;
const hasLines = operators.some((operator) => operator.lines);
const operatorText = (operator) => operator.op + " " + operator.source;
const operatorsByName = groupBy(operators, (operator) => operator.op);

function lawsBroken(operator) {
  const laws = new Set(findingsOf(operator).filter((f) => f.status !== "fixed").map((f) => f.law));
  return faint([...laws].join(", "));
}

const operatorTable = (rows, size) => table([
  ["Operator", (o) => [operatorLink(o), operatorsByName.get(o.op).length > 1 && el("div", { class: "faint" }, code(o.source))]],
  ["Verdict", (o) => badge(o.verdict)],
  ["Laws broken", lawsBroken],
  ...countColumns(findingsOf),
  ["Cases", (o) => commas(o.cases), true],
  ["Accepted", (o) => percent(o.accepted, o.cases), true],
  ["Edges", (o) => meter(o.edges_covered, o.edges), true],
  ...(hasLines ? [["Lines", (o) => meter(linesRun(o), o.lines), true]] : []),
], rows, size);

const constraintTable = (operator) =>
  !operator.constraints.length ? faint("The model has no constraints.") : table([
    ["Constraint", (c) => c.label],
    ["Statement", (c) => c.statement],
    ["Met", (c) => commas(c.met), true],
    ["Broken", (c) => commas(c.broken), true],
    ["Verdict", (c) => badge(c.verdict)],
  ], operator.constraints, 100);

const missedLines = (operator) =>
  [...groupBy(operator.lines_never_run, (line) => line.file)].map(([file, lines]) => [
    el("h3", {}, file),
    el("pre", { class: "excerpt" }, lines.map((line) => el("div", {}, el("span", {}, line.line), line.text.trimEnd()))),
  ]);

function operatorPage(operator) {
  const share = (part, whole) => whole > 0 && [`${commas(part)} of ${commas(whole)} · `, meter(part, whole)];
  const latencies = run.latencies.filter((latency) => keyOf(latency) === keyOf(operator));
  return [
    card([operator.op, " ", badge(operator.verdict)], facts([
      ["Source", code(operator.source)],
      ["Signature", code(operator.signature)],
      ["Example", code(operator.example)],
      ["Model", operator.model ? "yes" : "none, so only the model-free laws apply"],
      ["Cases accepted", share(operator.accepted, operator.cases)],
      ["Edges covered", share(operator.edges_covered, operator.edges)],
      ["Lines run", share(linesRun(operator), operator.lines)],
      ["Remarks", operator.remarks.join("\n")],
    ])),
    findingList(findingsOf(operator)),
    operator.model && card("Conformance", constraintTable(operator)),
    operator.lines_never_run.length > 0 && card("Lines that never ran", missedLines(operator)),
    operator.fuzz_progress.length > 0 && progressCharts([operator]),
    latencies.length > 0 && card("Latency", latencyTable(latencies)),
  ];
}

// A card for each operator that the filters choose.
const operatorCards = (query, rows, body) =>
  filtered(query, rows, "operator", operatorText, { verdict: (o) => o.verdict.text }, (chosen) => {
    const list = el("div");
    return [list, paged(list, chosen, (o) => card([operatorLink(o), " ", badge(o.verdict)], body(o)), 20)];
  });

function operatorsView(query) {
  const named = operators.find((o) => o.op === query.get("op") && o.source === query.get("source"));
  if (named) return operatorPage(named);
  return filtered(query, operators, "operator", operatorText, { verdict: (o) => o.verdict.text },
    (chosen) => el("div", { class: "card" }, operatorTable(chosen, 100)));
}

const conformanceView = (query) => operatorCards(query, operators.filter((o) => o.model), constraintTable);

const coverageView = (query) =>
  operatorCards(query,
    operators.filter((o) => o.lines).sort((a, b) => b.lines_never_run.length - a.lines_never_run.length),
    (o) => [faint(`${commas(o.lines_never_run.length)} of ${counted(o.lines, "line")} never ran`), missedLines(o)]);
