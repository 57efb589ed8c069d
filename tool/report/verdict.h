#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/run_result.h"

// What every format says about a run, so that they cannot disagree.
namespace infercheck::report {

using Findings = std::vector<const Finding*>;

/// `fail_on` is the least severity that gates.
bool fails_run(const Finding& finding, Severity fail_on);

/// Whether it says that something went unchecked. A baseline can excuse that, but not make it a pass.
bool is_gap(const Finding& finding);

/// The `checked` findings that still hold, by cause.
std::map<std::string, Findings> gaps_by_cause(const RunResult& run);

/// Every finding, weightiest first.
Findings by_weight(const RunResult& run);

/// The findings of each operator, weightiest first. It points into the run.
class FindingsByOperator {
 public:
  explicit FindingsByOperator(const RunResult& run);
  const Findings& of(const OperatorSummary& summary) const;

 private:
  std::map<std::pair<std::string_view, std::string_view>, Findings> findings_;
  Findings none_;
};

struct Conclusion {
  /// `good`, `bad`, `open` for what is neither a pass nor a failure, or empty if nothing is asked.
  std::string_view tone;
  std::string text;
};

Conclusion judge_run(const RunResult& run, Severity fail_on);

/// Known and allowed findings count here: they excuse a fault, and do not mend it.
Conclusion judge_operator(const OperatorSummary& summary, const Findings& findings);
Conclusion judge_constraint(const ConstraintTally& constraint, const Findings& findings);

}  // namespace infercheck::report
