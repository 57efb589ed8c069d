#include "tool/gate/allowances.h"

#include <algorithm>

#include "tool/runner/causes.h"

namespace infercheck::gate {
namespace {

bool has_law(const std::vector<Finding>& findings, Law law) {
  return std::ranges::any_of(findings, [&](const Finding& finding) { return finding.cause.law == law; });
}

bool may_need(const runner::OperatorResult& result, Law law) {
  return !can_judge_allowances(result) || has_law(result.findings, law) ||
         std::ranges::any_of(result.replays,
                             [&](const Replay& replay) { return replay && has_law(*replay, law); });
}

Finding unused(const OperatorSummary& op, Law law, const config::Allowance& allowance) {
  const std::string name(name_of(law));
  Finding finding{.op = op.op,
                  .source = op.source,
                  .cause = {.law = Law::allowance, .subject = name},
                  .message = op.op + " no longer breaks " + name + ": remove its allowance",
                  .file = std::string(config::kConfigName),
                  .line = allowance.line};
  finding.id = runner::identify(finding);
  return finding;
}

}  // namespace

void apply_allowances(const Workspace& workspace, std::vector<runner::OperatorResult>& results) {
  for (runner::OperatorResult& result : results) {
    const auto& allowances = workspace.config().of(result.summary.op).allowances;
    for (Finding& finding : result.findings) {
      if (finding.status == FindingStatus::fixed || !allowances.contains(finding.cause.law)) continue;
      finding.status = FindingStatus::allowed;
      finding.reason = allowances.at(finding.cause.law).reason;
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
    for (const auto& [law, allowance] : workspace.config().of(name).allowances) {
      if (std::ranges::none_of(
              namesakes, [&](const runner::OperatorResult* result) { return may_need(*result, law); })) {
        warnings.emplace_back(namesakes[0], unused(namesakes[0]->summary, law, allowance));
      }
    }
  }
  if (warnings.empty()) return;
  const auto operators = workspace.every_operator();
  for (auto& [result, warning] : warnings) {
    const auto is_namesake = [&op = warning.op](const tree::Operator& other) { return other.name == op; };
    if (operators && std::ranges::count_if(*operators, is_namesake) <= std::ssize(by_name.at(warning.op))) {
      result->findings.push_back(std::move(warning));
    }
  }
}

}  // namespace infercheck::gate
