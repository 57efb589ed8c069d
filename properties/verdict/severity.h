#pragma once

#include <span>

#include "properties/trial/trial.h"

// The one place that decides how grave a violation is. It starts at its law's usual severity (core/law.h),
// and then each rule that holds raises, lowers or dismisses it, in order. A severity in infercheck.toml has
// the last word.
namespace infercheck::properties {

struct Rule {
  enum class Effect { dismiss, lower_to_note, lower_to_warning, raise_to_error };

  std::string_view name;
  Effect effect;
  /// Absent if it is for several laws, which `holds` then tells apart.
  std::optional<Law> law;
  /// `{}` stands for the target's namesake.
  std::string_view reason;
  /// Asked only if the effect would change something, since it may run the function.
  bool (*holds)(Trial& trial, const Violation& violation);
};

std::span<const Rule> severity_rules();

/// Sets the violation's trust and severity, and `why` if the trial is explaining. False if it is dismissed.
bool assess(Trial& trial, Violation& violation);

}  // namespace infercheck::properties
