#pragma once

#include <map>
#include <set>

#include "properties/search/counterexample.h"
#include "properties/search/versions.h"

namespace infercheck::properties {

/// The law `unchanged`, which needs the base revision's function beside the new one.
class UnchangedLaw {
 public:
  /// Each target has its model, if there is one.
  UnchangedLaw(const Target& old_version, const Target& new_version);

  /// For a trial of the new version. It leaves there each way in which the answer has changed, unless that is
  /// a fix, and the other violations only if the old version was right about this case.
  void apply(Trial& trial);

  /// Whether giving up on an unknown rank of this input has been seen to mend a wrong answer. `apply` names
  /// the input as the culprit of each answer that says less about such a case.
  bool mends_unknown_rank(const std::string& input) const { return mended_ranks_.contains(input); }

  /// The changes that a stored case asks for: it expects the new answer, and so fails on the old version.
  /// Each has its cause and its stack, and no more.
  std::vector<TracedFinding> find_intended(const Case& c, const Expectation& expectation);

 private:
  /// What other twins have shown of one cause at one site.
  struct Experience {
    int fixes = 0;
    /// The weightiest case on which the old version was right.
    std::optional<Weight> regression;
  };

  bool run_old(const Trial& trial);
  bool has_mended_twin(Trial& trial);
  bool is_fix(const Trial& trial, const Departure& departure, const Violation& change);
  bool old_fails_with_another_twin(const Trial& trial, const Violation& violation);
  std::optional<DifferenceKind> kind_of(const Departure& departure, const Outcome& before,
                                        const Outcome& after) const;
  std::optional<Violation> judge_change(Trial& trial, const Departure& departure);

  VersionPair pair_;
  Case old_twin_;
  Hiding old_hiding_;
  Trial old_;
  Trial other_twin_;
  List<Departure> departures_;
  /// The laws that the new version breaks on the current case.
  List<Violation> broken_;
  std::map<std::tuple<Site, Law, std::string>, Experience> experience_;
  std::set<std::string> mended_ranks_;
};

}  // namespace infercheck::properties
