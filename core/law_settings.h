#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/finding.h"

// What infercheck.toml says of the laws for one operator.
namespace infercheck {

struct Allowance {
  Law law = Law::checked;
  /// If not empty, it covers only findings with this detail, or about this output, constraint or crash.
  std::string detail;
  std::string reason;
  int line = 0;

  bool covers(const Cause& cause) const {
    return cause.law == law && (detail.empty() || detail == cause.subject || detail == detail_of(cause));
  }
};

/// Null if none covers the cause.
inline const Allowance* find_allowance(const std::vector<Allowance>& allowances, const Cause& cause) {
  const auto found = std::ranges::find_if(allowances, [&](const Allowance& it) { return it.covers(cause); });
  return found == allowances.end() ? nullptr : &*found;
}

struct LawSeverity {
  Law law = Law::checked;
  Severity severity = Severity::error;

  bool operator==(const LawSeverity&) const = default;
};

/// Overrules the severity of a Finding or a Violation. A later setting wins.
void apply_severities(const std::vector<LawSeverity>& settings, auto& found) {
  for (const auto& [law, severity] : settings) {
    if (law != found.cause.law || severity == found.severity) continue;
    found.severity = severity;
    found.why = "infercheck.toml sets this law's severity";
  }
}

}  // namespace infercheck
