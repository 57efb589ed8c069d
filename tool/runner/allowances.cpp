#include "tool/runner/allowances.h"

#include <algorithm>

#include "tool/runner/causes.h"

namespace infercheck::runner {
namespace {

bool has_law(const std::vector<Finding>& findings, Law law) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.law == law; });
}

bool may_need(const Examination& examination, Law law) {
  return !can_judge_allowances(examination) || has_law(examination.findings, law) ||
         std::any_of(examination.replays.begin(), examination.replays.end(),
                     [&](const gate::Replay& replay) { return replay && has_law(*replay, law); });
}

Finding unused(const OperatorSummary& op, Law law, const gate::Allowance& allowance) {
  const std::string name(name_of(law));
  Finding finding{.op = op.op,
                  .source = op.source,
                  .law = Law::allowance,
                  .detail = name,
                  .severity = Severity::warning,
                  .message = op.op + " no longer breaks " + name + ": remove its allowance",
                  .file = std::string(gate::kConfigName),
                  .line = allowance.line};
  finding.id = identify(finding);
  return finding;
}

}  // namespace

void apply_allowances(const Workspace& workspace, std::vector<Examination>& examinations) {
  for (Examination& examination : examinations) {
    const auto& allowances = workspace.config().of(examination.summary.op).allowances;
    for (Finding& finding : examination.findings) {
      if (finding.status == FindingStatus::fixed || !allowances.contains(finding.law)) continue;
      finding.status = FindingStatus::allowed;
      finding.reason = allowances.at(finding.law).reason;
    }
  }
}

bool can_judge_allowances(const Examination& examination) {
  return examination.complete && examination.problems.empty() && !has_law(examination.findings, Law::checked);
}

void report_unused_allowances(const Workspace& workspace, std::vector<Examination>& examinations) {
  std::vector<std::pair<Examination*, Finding>> warnings;
  // An allowance is for every operator of a name, and one of them may need it.
  std::map<std::string, std::vector<Examination*>> by_name;
  for (Examination& examination : examinations) by_name[examination.summary.op].push_back(&examination);
  for (const auto& [name, namesakes] : by_name) {
    for (const auto& [law, allowance] : workspace.config().of(name).allowances) {
      if (std::none_of(namesakes.begin(), namesakes.end(),
                       [&](const Examination* examination) { return may_need(*examination, law); })) {
        warnings.emplace_back(namesakes[0], unused(namesakes[0]->summary, law, allowance));
      }
    }
  }
  if (warnings.empty()) return;
  const auto operators = workspace.every_operator();
  for (auto& [examination, warning] : warnings) {
    const auto is_namesake = [&op = warning.op](const tree::Operator& other) { return other.name == op; };
    if (operators && std::count_if(operators->begin(), operators->end(), is_namesake) <=
                         std::ssize(by_name.at(warning.op))) {
      examination->findings.push_back(std::move(warning));
    }
  }
}

}  // namespace infercheck::runner
