#include "tool/report/verdict.h"

#include <algorithm>
#include <set>

#include "tool/report/layout.h"
#include "tool/report/ranking.h"

namespace infercheck::report {
namespace {

template <typename Test>
bool any_unfixed(const Findings& findings, Test test) {
  return std::ranges::any_of(findings, [&](const Finding* finding) {
    return finding->status != FindingStatus::fixed && test(*finding);
  });
}

std::string cause_of_gap(const Finding& finding) {
  const Aspect aspect = finding.cause.aspect;
  const std::string detail = detail_of(finding.cause);
  if (aspect == Aspect::compile || aspect == Aspect::link || aspect == Aspect::load)
    return "does not " + detail;
  if (aspect == Aspect::host_gap) return "gap in infercheck's host";
  if (aspect == Aspect::test_not_run) return "test not run";
  if (aspect == Aspect::unreached) return "constraint not reached";
  return detail.empty() ? "other" : detail;
}

}  // namespace

bool fails_run(const Finding& finding, Severity fail_on) {
  return finding.status == FindingStatus::fresh && finding.severity >= fail_on;
}

bool is_gap(const Finding& finding) {
  return finding.cause.law == Law::checked && finding.status != FindingStatus::fixed;
}

std::map<std::string, Findings> gaps_by_cause(const RunResult& run) {
  std::map<std::string, Findings> gaps;
  for (const Finding* finding : by_weight(run)) {
    if (is_gap(*finding)) gaps[cause_of_gap(*finding)].push_back(finding);
  }
  return gaps;
}

Findings by_weight(const RunResult& run) {
  Findings sorted;
  sorted.reserve(run.findings.size());
  for (const Finding& finding : run.findings) sorted.push_back(&finding);
  std::sort(sorted.begin(), sorted.end(),
            [](const Finding* a, const Finding* b) { return outweighs(*a, *b); });
  return sorted;
}

FindingsByOperator::FindingsByOperator(const RunResult& run) {
  for (const Finding* finding : by_weight(run)) findings_[{finding->op, finding->source}].push_back(finding);
}

const Findings& FindingsByOperator::of(const OperatorSummary& summary) const {
  const auto found = findings_.find({summary.op, summary.source});
  return found == findings_.end() ? none_ : found->second;
}

Conclusion judge_run(const RunResult& run, Severity fail_on) {
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::set<std::pair<std::string_view, std::string_view>> unchecked;
  for (const Finding& finding : run.findings) {
    if (fails_run(finding, fail_on)) ++(finding.severity == Severity::error ? errors : warnings);
    if (is_gap(finding)) unchecked.emplace(finding.op, finding.source);
  }
  const auto slower =
      std::ranges::count_if(run.latencies, [](const Latency& latency) { return latency.slower; });
  std::string causes;
  const auto add = [&](std::size_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) causes += (causes.empty() ? "" : ", ") + counted(count, noun) + std::string(rest);
  };
  add(run.problems.size(), "problem", "");
  add(errors, "new error", "");
  add(warnings, "new warning", "");
  add(slower, "slowdown", "");
  add(unchecked.size(), "operator", " not fully checked");
  if (!run.problems.empty()) return {"bad", "Incomplete: " + causes};
  if (errors + warnings > 0 || slower > 0) return {"bad", "Failed: " + causes};
  if (!run.unchecked.empty())
    causes += (causes.empty() ? "" : ", ") + with_commas(run.unchecked.size()) + " not checked";
  if (!causes.empty()) return {"open", "Nothing new, but " + causes};
  if (run.operators.empty() && run.latencies.empty()) return {"open", "No operator was checked"};
  return {"good", "Passed"};
}

Conclusion judge_operator(const OperatorSummary& summary, const Findings& findings) {
  const auto has_fault = [&](Severity severity) {
    return any_unfixed(findings, [&](const Finding& f) { return f.severity == severity && !is_gap(f); });
  };
  if (has_fault(Severity::error)) return {"bad", summary.model ? "does not conform" : "faulty"};
  if (summary.cases == 0) return {"open", "not checked"};
  if (any_unfixed(findings, is_gap)) return {"open", "not fully checked"};
  if (has_fault(Severity::warning)) return {"open", "has warnings"};
  return {"good", summary.model ? "conforms" : "no fault found"};
}

Conclusion judge_constraint(const ConstraintTally& constraint, const Findings& findings) {
  const auto shows_lenience = [&](const Finding& finding) {
    return finding.cause.law == Law::rejects_invalid && finding.cause.subject == constraint.label;
  };
  if (any_unfixed(findings, shows_lenience)) return {"bad", "not enforced"};
  if (constraint.met + constraint.broken == 0) return {"open", "not reached"};
  if (constraint.met == 0) return {"open", "never met"};
  if (constraint.broken == 0) return {"open", "never broken"};
  if (!constraint.semantic) return {"", "device limit"};
  return {"good", "no fault found"};
}

}  // namespace infercheck::report
