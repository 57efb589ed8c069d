#include "tool/gate/allowances.h"

#include <algorithm>

#include "tool/runner/causes.h"

namespace infercheck::gate {
namespace {

bool has_law(const std::vector<Finding>& findings, Law law) {
  return std::ranges::any_of(findings, [&](const Finding& finding) { return finding.cause.law == law; });
}

/// Whether `unchanged` is broken depends on the change, and not on the operator.
bool may_need(const runner::OperatorResult& result, const Allowance& allowance) {
  const auto is_needed_by = [&](const std::vector<Finding>& findings) {
    return std::ranges::any_of(findings, [&](const Finding& it) { return allowance.covers(it.cause); });
  };
  return allowance.law == Law::unchanged || !can_judge_allowances(result) || is_needed_by(result.findings) ||
         std::ranges::any_of(result.replays,
                             [&](const Replay& replay) { return replay && is_needed_by(*replay); });
}

Finding unused(const Workspace& workspace, const OperatorSummary& op, const Allowance& allowance) {
  const std::string name =
      std::string(name_of(allowance.law)) + (allowance.detail.empty() ? "" : " (" + allowance.detail + ")");
  Finding finding{.op = op.op,
                  .source = op.source,
                  .cause = {.law = Law::allowance, .subject = name},
                  .message = op.op + " no longer breaks " + name + ": remove its allowance",
                  .file = std::string(config::kConfigName),
                  .line = allowance.line};
  finding.id = runner::identify(finding);
  apply_severities(workspace.config().severities_of(op.op), finding);
  return finding;
}

}  // namespace

void apply_allowances(const Workspace& workspace, std::vector<runner::OperatorResult>& results) {
  for (runner::OperatorResult& result : results) {
    const auto& allowances = workspace.config().of(result.summary.op).allowances;
    for (Finding& finding : result.findings) {
      const Allowance* allowance = find_allowance(allowances, finding.cause);
      if (finding.status == FindingStatus::fixed || allowance == nullptr) continue;
      finding.status = FindingStatus::allowed;
      finding.reason = allowance->reason;
    }
  }
}

bool can_judge_allowances(const runner::OperatorResult& result) {
  return result.complete && result.problems.empty() && !has_law(result.findings, Law::checked);
}

void report_unused_allowances(const Workspace& workspace, std::vector<runner::OperatorResult>& results) {
  std::vector<std::pair<runner::OperatorResult*, Finding>> warnings;
  // An allowance is for every operator of a name, and one of them may need it.
  std::map<std::string, std::vector<runner::OperatorResult*>> by_name;
  for (runner::OperatorResult& result : results) by_name[result.summary.op].push_back(&result);
  for (const auto& [name, namesakes] : by_name) {
    for (const Allowance& allowance : workspace.config().of(name).allowances) {
      if (std::ranges::none_of(namesakes, [&](const runner::OperatorResult* result) {
            return may_need(*result, allowance);
          })) {
        warnings.emplace_back(namesakes[0], unused(workspace, namesakes[0]->summary, allowance));
      }
    }
  }
  if (warnings.empty()) return;
  const std::optional<tree::Tree> whole = workspace.whole_tree();
  for (auto& [result, warning] : warnings) {
    const auto is_namesake = [&op = warning.op](const tree::Operator& other) { return other.name == op; };
    if (whole && std::ranges::count_if(whole->operators, is_namesake) <= std::ssize(by_name.at(warning.op))) {
      result->findings.push_back(std::move(warning));
    }
  }
}

}  // namespace infercheck::gate
