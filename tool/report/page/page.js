function figures() {
  const figure = (value, label, tone = "") => el("div", { class: "card " + tone }, el("b", {}, value), faint(label));
  const total = (field) => sum(operators, (operator) => operator[field]);
  const fixed = sum(run.findings, (finding) => finding.status === "fixed");
  return el("div", { class: "figures" },
    SEVERITIES.map((severity) => {
      const count = countNew(run.findings, severity);
      return figure(commas(count), `new ${severity}s`, count ? severity : "");
    }),
    fixed > 0 && figure(commas(fixed), "fixed", "good"),
    figure(commas(operators.length), `operators, ${commas(total("model"))} with a model`),
    figure(compact(total("cases")), `cases, ${percent(total("accepted"), total("cases"))} accepted`),
    figure(percent(total("edges_covered"), total("edges")), "of edges covered"));
}

function overview() {
  const unfixed = run.findings.filter((finding) => finding.status !== "fixed");
  const urgent = run.findings.filter((finding) => isNew(finding) && finding.severity === "error");
  const firsts = [...groupBy(urgent, keyOf).values()].slice(0, 3);
  return [
    figures(),
    firsts.length > 0 && [el("h2", {}, "Start here"), firsts.map(([finding]) => findingCard(finding, false))],
    run.gaps && card(link({ view: "findings", law: "checked" }, "Not fully checked"), el("pre", {}, run.gaps)),
    unfixed.length > 0 && card("By law", lawTable(unfixed)),
    operators.length > 0 && card("By operator", operatorTable(operators, 15)),
  ];
}

const onlyTimed = run.latencies.length && !run.findings.length && !operators.some((o) => o.cases);

// [name, title, draw, whether the run has anything for it]
const views = [
  ["overview", "Overview", overview, !onlyTimed],
  ["findings", `Findings (${commas(run.findings.length)})`, findingsView, run.findings.length],
  ["operators", `Operators (${commas(operators.length)})`, operatorsView, operators.length && !onlyTimed],
  ["conformance", "Conformance", conformanceView, operators.some((o) => o.model && o.cases)],
  ["coverage", "Coverage", coverageView, hasLines],
  ["fuzzing", "Fuzzing", fuzzingView, fuzzed.length],
  ["latency", "Latency", latencyView, run.latencies.length],
].filter((view) => view[3]);

function header() {
  const problems = el("ul");
  const about = [run.root !== "." && run.root, run.shard && "shard " + run.shard, commas(run.seconds) + " s"];
  return el("header", {},
    el("h1", {}, "infercheck " + run.command),
    faint(about.filter(Boolean).join(" · ")),
    run.tiling && el("p", {}, run.tiling),
    el("div", { class: "verdict " + run.verdict.tone }, el("strong", {}, run.verdict.text),
      run.problems.length > 0 && [problems, paged(problems, run.problems, (text) => el("li", {}, text), 10)]));
}

function show() {
  const query = new URLSearchParams(location.hash.slice(1));
  const current = views.find(([name]) => name === query.get("view")) ?? views[0];
  const tab = (view) => fill(link({ view: view[0] }, view[1]), { "aria-current": view === current && "page" }, []);
  content.replaceChildren(el("nav", {}, views.map(tab)), el("main", {}, current[2](query)));
  scrollTo(0, 0);
}

const content = el("div");
document.title = "infercheck: " + run.verdict.text;
document.body.append(header(), content);
onhashchange = show;
show();
