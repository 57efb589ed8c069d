const TRUST = {
  trusted: "trusted: a model, a case file or a test says that the static case is valid",
  derived: "derived: the static case is a valid call of the tree's, with other sizes",
  plausible: "plausible: the static case is accepted, and looks ordinary",
  implausible: "implausible: the static case may be invalid",
};
const findingsByOperator = groupBy(run.findings, keyOf);
const findingsOf = (operator) => findingsByOperator.get(keyOf(operator)) ?? [];
const isNew = (finding) => finding.status === "new";
const countNew = (findings, severity) => sum(findings, (f) => isNew(f) && f.severity === severity);
const countExcused = (findings) => sum(findings, (f) => !isNew(f) && f.status !== "fixed");

function excerpt(finding) {
  const text = finding.excerpt || finding.line_text;
  const first = finding.excerpt ? finding.excerpt_line : finding.line;
  const row = (line, index) =>
    el("div", { class: first + index === finding.line && "site" }, el("span", {}, first + index), line);
  return text && el("pre", { class: "excerpt" }, text.trimEnd().split(/\r?\n/).map(row));
}

const findingBody = (finding) => [
  excerpt(finding),
  facts([
    ["Case", code(finding.case)],
    ["Old", finding.law === "unchanged" && code(finding.expected)],
    [finding.law === "unchanged" ? "New" : "Actual", code(finding.actual)],
    ["Twin", code(finding.twin)],
    ["Expected", finding.law !== "unchanged" && code(finding.expected)],
    ["If meant", code(finding.if_intended)],
    ["Tiling", finding.tiling_accepts && "Accepts the static case"],
    ["Law", `${finding.law}: ${run.laws[finding.law]}`],
    ["Why", finding.why],
    ["Fix", finding.fix],
    ["Parts", finding.parts_text],
    ["Witness", finding.case && finding.law !== "rejects-invalid" && TRUST[finding.trust]],
    ["Status", finding.status_text],
    ["Operator", [operatorLink(finding), " ", faint(finding.source)]],
    ["Id", link({ view: "findings", q: finding.id }, finding.id)],
    ["Message", finding.message.includes("\n") && code(finding.message)],
  ]),
  finding.replay && copyable(finding.replay),
  finding.test && foldout({}, "As a GoogleTest case", () => copyable(finding.test)),
  finding.parts.map((part) => findingCard(part, false)),
];

function findingCard(finding, open) {
  const place = (finding.file || finding.source) + (finding.line ? ":" + finding.line : "");
  const summary = [
    finding.status !== "fixed" && badge({ tone: finding.severity, text: finding.severity }),
    !isNew(finding) && badge({ tone: finding.status, text: finding.status }),
    el("strong", {}, finding.op),
    el("span", {}, finding.message.split("\n")[0]),
    el("div", { class: "faint" }, `${finding.law} · ${place}`),
  ];
  return foldout({ class: "card finding" }, summary, () => findingBody(finding), open);
}

// New findings come first, and the first one is open.
function findingList(findings) {
  const ordered = [...findings.filter(isNew), ...findings.filter((finding) => !isNew(finding))];
  const list = el("div");
  return [list, paged(list, ordered, (finding) => findingCard(finding, finding === ordered[0]))];
}

const findingsView = (query) =>
  filtered(query, run.findings, "finding",
    (f) => [f.id, f.op, f.source, f.file, f.law, f.message, f.case].join(" "),
    { severity: (f) => f.severity, law: (f) => f.law, status: (f) => f.status }, findingList);

// Columns that count the findings of a row.
const countColumns = (findingsIn) => [
  ...SEVERITIES.map((severity) => [severity[0].toUpperCase() + severity.slice(1) + "s", (row) => {
    const count = countNew(findingsIn(row), severity);
    return count ? badge({ tone: severity, text: commas(count) }) : faint("–");
  }, true]),
  ...(countExcused(run.findings) ? [["Excused", (row) => countExcused(findingsIn(row)) || faint("–"), true]] : []),
];

function worstFirst(rows, findingsIn) {
  const weigh = (row) => SEVERITIES.reduce((weight, severity) => weight * 1e5 + countNew(findingsIn(row), severity), 0);
  return rows.map((row) => [weigh(row), row]).sort((a, b) => b[0] - a[0]).map(([, row]) => row);
}

function lawTable(unfixed) {
  const findingsIn = ([, findings]) => findings;
  return table([
    ["Law", ([law]) => link({ view: "findings", law }, law)],
    ["What should hold", ([law]) => faint(run.laws[law])],
    ["Operators", ([, findings]) => commas(new Set(findings.map(keyOf)).size), true],
    ...countColumns(findingsIn),
  ], worstFirst([...groupBy(unfixed, (finding) => finding.law)], findingsIn));
}
