#pragma once

#include <optional>

#include "core/difference.h"
#include "properties/trial/trial.h"

// Two versions of one operator, side by side.
namespace infercheck::properties {

/// One way in which two answers to a case differ.
struct Departure {
  DifferenceKind kind = DifferenceKind::changed_shape;
  /// The output port, for a difference between accepted answers.
  std::optional<std::size_t> port;
  Site old_site = kNoSite;
  Site new_site = kNoSite;

  auto operator<=>(const Departure&) const = default;
};

/// Messages and the kinds of crashes are not compared. The list is overwritten.
void find_departures(const Outcome& old_answer, const Outcome& new_answer, List<Departure>& departures);

/// Whether a case means the same under both, field by field.
bool have_same_layout(const Signature& left, const Signature& right);

/// The case that another signature reads from this one's text, if it can.
std::optional<Case> carry_by_name(const Case& c, const Signature& from, const Signature& to);

}  // namespace infercheck::properties
