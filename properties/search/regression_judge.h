#pragma once

#include "properties/search/recorder.h"
#include "properties/search/unchanged.h"

namespace infercheck::properties {

/// Static cases that both versions could be given.
struct VersionTally {
  std::uint64_t compared = 0;
  /// Of the ordinary ones that the old version accepts, those that the new one accepts too.
  std::uint64_t still_accepted = 0;
};

/// The judge of `--changed-since`. It gives each case that the search of one version runs to the other too.
/// Where they differ, it records what UnchangedLaw makes of that.
class RegressionJudge final : public Judge {
 public:
  /// `searched` has the targets of the searches, and `judged` the same with their models. The tally is the
  /// caller's, and spans the searches of both versions.
  RegressionJudge(VersionPair& searched, const Target& old_judged, const Target& new_judged,
                  VersionTally& tally, CounterexampleSink sink);

  void judge(Trial& trial) override;

  /// Reports what only a whole search can tell, such as a refusal of every case.
  void finish() override;

 private:
  bool is_worth_judging(Trial& trial);

  VersionPair& pair_;
  const Target& new_version_;
  VersionTally& tally_;
  CounterexampleSink sink_;
  UnchangedLaw law_;
  Recorder recorder_;
  Trial trial_;
  Sample sample_;
  bool has_twin_changed_ = false;
  /// By a hash of the departures: how often they were seen, and on how ordinary a case.
  std::unordered_map<std::uint64_t, std::pair<std::uint64_t, int>> seen_;
  /// Held back, since a guard that mends the answer to an unknown rank also covers the cases that were right
  /// by luck.
  std::vector<Counterexample> vaguer_on_unknown_rank_;
  /// The most ordinary case that is newly rejected, and its implausibility.
  std::optional<std::pair<int, Case>> rejected_;
};

}  // namespace infercheck::properties
