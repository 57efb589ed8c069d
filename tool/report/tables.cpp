#include "tool/report/tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/escape.h"
#include "tool/report/layout.h"
#include "tool/report/terminal.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

constexpr std::size_t kMostCoverageLines = 200;
constexpr std::size_t kLeastLinesEach = 10;

std::string lines_never_run(const RunResult& run, const OperatorSummary& summary, std::size_t limit) {
  const std::vector<SourceLine>& missed = summary.lines_never_run;
  std::string out = fmt::format("{}: {} of {} never ran\n", escape_controls(summary.op),
                                with_commas(missed.size()), counted(summary.lines, "line"));
  std::vector<Row> rows;
  for (std::size_t index = 0; index < std::min(missed.size(), limit); ++index) {
    const SourceLine& line = missed[index];
    rows.push_back(
        {fmt::format("{}:{}:", path_from_caller(run, line.file), line.line), brief_code(line.text)});
  }
  out += render_table(rows, "ll");
  return missed.size() > limit ? out + "  and " + counted(missed.size() - limit, "more line") + "\n" : out;
}

}  // namespace

std::string render_coverage(const RunResult& run) {
  std::vector<const OperatorSummary*> partial;
  std::size_t measured = 0;
  std::uint64_t lines = 0;
  std::uint64_t missed = 0;
  for (const OperatorSummary& summary : run.operators) {
    measured += summary.lines > 0 ? 1 : 0;
    lines += summary.lines;
    missed += summary.lines_never_run.size();
    if (!summary.lines_never_run.empty()) partial.push_back(&summary);
  }
  if (measured == 0) return "";
  std::sort(partial.begin(), partial.end(), [](const OperatorSummary* a, const OperatorSummary* b) {
    return std::pair(b->lines_never_run.size(), a) < std::pair(a->lines_never_run.size(), b);
  });
  const std::size_t shown = std::min(partial.size(), kMostCoverageLines / kLeastLinesEach);
  std::string out;
  for (std::size_t index = 0; index < shown; ++index)
    out += lines_never_run(run, *partial[index], kMostCoverageLines / shown) + "\n";
  if (shown < partial.size()) {
    out += fmt::format("Lines never ran in {}: narrow the run with --op NAME, or write --html FILE.\n",
                       counted(partial.size() - shown, "more operator"));
  }
  return out + fmt::format("{} of {} ran in {}{}.\n", with_commas(lines - missed), counted(lines, "line"),
                           counted(measured, "operator"),
                           measured == run.operators.size()
                               ? ""
                               : "; " + with_commas(run.operators.size() - measured) + " not measured");
}

std::string render_conformance(const RunResult& run) {
  const FindingsByOperator by_operator(run);
  std::string out;
  std::size_t without_model = 0;
  for (const OperatorSummary& summary : run.operators) {
    if (!summary.model) {
      ++without_model;
      continue;
    }
    const Findings& findings = by_operator.of(summary);
    out += escape_controls(fmt::format("{} ({}): {}", summary.op, path_from_caller(run, summary.source),
                                       judge_operator(summary, findings).text));
    std::vector<Row> rows{{"constraint", "met", "broken", "verdict", "statement"}};
    for (const ConstraintTally& constraint : summary.constraints) {
      rows.push_back({constraint.label, with_commas(constraint.met), with_commas(constraint.broken),
                      judge_constraint(constraint, findings).text, constraint.statement});
    }
    out +=
        "\n" + (rows.size() > 1 ? render_table(rows, "lrrll") : "  The model has no constraints.\n") + "\n";
  }
  if (without_model > 0)
    out += "No conformance table for " + counted(without_model, "operator") + " without a model.\n\n";
  return out;
}

}  // namespace infercheck::report
