#pragma once

#include <optional>

#include "core/difference.h"
#include "properties/generate/shrink.h"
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

/// One for each place that wrote a changed dim. Messages and the kinds of crashes are not compared. The list
/// is overwritten.
void find_departures(const Outcome& old_answer, const Outcome& new_answer, List<Departure>& departures);

/// Whether a case means the same under both, field by field. A port or an attribute may have a new name.
bool have_same_layout(const Signature& left, const Signature& right);

/// The case that another signature reads from this one's text, if it can.
std::optional<Case> carry_by_name(const Case& c, const Signature& from, const Signature& to);

/// Gives one version the cases of the other, which leads the search.
class VersionPair {
 public:
  VersionPair(const Target& old_version, const Target& new_version);

  /// A case of one version in the other's terms, if that can read it.
  std::optional<Case> carry(const Case& c, const Target& from) const;

  /// Compares the answers to what a trial of either version ran last, which makes that version the lead.
  /// False if the other cannot be given the case.
  bool compare(const Trial& trial);
  /// The same for a sample of the lead's.
  bool compare(const Sample& sample, const host::RunOptions& options);

  const Target& lead() const { return *lead_; }
  bool is_accepted() const { return old_answer.accepted() || new_answer.accepted(); }

  const Target& old_version;
  const Target& new_version;

  // Of the last comparison.
  Case variant;
  Outcome old_answer;
  Outcome new_answer;
  List<Departure> departures;

 private:
  Outcome& answer_of(const Target& version) { return &version == &old_version ? old_answer : new_answer; }
  bool ask_other(const Case& twin, const Case& c, const host::RunOptions& options);

  const bool same_layout_;
  const Target* lead_;
};

}  // namespace infercheck::properties
