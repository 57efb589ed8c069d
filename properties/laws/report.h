#pragma once

#include "properties/trial/trial.h"

// How a law says that it is broken. It states facts, and properties/verdict decides how grave they are.
namespace infercheck::properties {

/// A Violation's first fields, without copying the subject.
struct Breach {
  Law law;
  Aspect aspect = Aspect::none;
  std::string_view subject;
  Site site = kNoSite;
  std::size_t output = 0;
};

/// Null if a rule dismisses it.
Violation* add_violation(Trial& trial, const Breach& breach);

/// `explain` returns an Explanation, and is called only when explaining. False if a rule dismisses the
/// breach.
template <typename Explain>
bool report(Trial& trial, const Breach& breach, Explain explain) {
  Violation* violation = add_violation(trial, breach);
  if (violation == nullptr || !trial.options.explain) return violation != nullptr;
  Explanation& explanation = violation->explanation = explain();
  if (!explanation.witness) explanation.witness = trial.current_case();
  if (!explanation.twin && trial.hiding != nullptr) explanation.twin = *trial.twin;
  return true;
}

inline constexpr const char* kDependsOnEarlierCalls = "the answer depends on earlier calls";

/// `an unknown dim in x`, or nothing for a static case.
std::string what_is_hidden(const Trial& trial);

/// The same after ` with `, to end a message.
std::string circumstance(const Trial& trial);

Expected exactly(Expectation answer);
Expected covering(const Outcome& answer);

}  // namespace infercheck::properties
