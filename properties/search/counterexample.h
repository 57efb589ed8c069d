#pragma once

#include <functional>

#include "properties/generate/shrink.h"
#include "properties/trial/trial.h"

namespace infercheck::properties {

/// A finding, with the values that its text was made from.
struct Counterexample : TracedFinding {
  Case witness;
  Outcome actual;
  Expected expected;
  /// It showed once, and not when run again.
  bool is_flaky = false;
};

using CounterexampleSink = std::function<void(const Counterexample&)>;

/// Runs a sample's static case, and then its variant if it hides something.
void run_sample(Trial& trial, const Sample& sample, const JudgeOptions& options);
/// Applies the laws to what the trial ran last.
void apply_laws(Trial& trial);
/// Runs a sample and applies the laws to it.
void judge_sample(Trial& trial, const Sample& sample, const JudgeOptions& options);

/// The violation must have its explanation. Without `actual`, this runs the witness. `unread` is as
/// for to_text.
Counterexample to_counterexample(const Target& target, const Violation& violation,
                                 std::optional<Outcome> actual = std::nullopt, std::uint64_t unread = 0);

/// Judges a crash without bringing it about again.
Counterexample explain_crash(const Target& target, const Case& c, const std::string& kind,
                             std::vector<std::uint64_t> stack);

}  // namespace infercheck::properties
