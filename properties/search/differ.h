#pragma once

#include <map>

#include "properties/search/examiner.h"
#include "properties/search/versions.h"

namespace infercheck::properties {

/// The judge of `diff`. It gives each case that the search of one version runs to the other version too, and
/// shrinks the most ordinary witness of each way in which their answers differ.
class Differ final : public Judge {
 public:
  using Sink = std::function<void(const TracedDifference&)>;

  Differ(const Target& old_version, const Target& new_version, Sink sink);

  /// The trial's target is one of the two.
  void judge(Trial& trial) override;

 private:
  bool compare(const Sample& sample, const host::RunOptions& options);
  bool compare(const Case& twin, const Case& c, const host::RunOptions& options, const Outcome* lead_answer);
  bool is_accepted() const { return answers_[0].accepted() || answers_[1].accepted(); }
  int weigh(const Sample& sample, int score);
  void investigate(Sample sample, const Departure& seen);
  void explain(const Sample& sample, const Departure& seen, int weight);

  /// The old, then the new.
  std::array<const Target*, 2> versions_;
  const bool same_layout_;
  Sink sink_;
  /// The version that is being searched.
  std::size_t lead_ = 0;
  bool is_twin_accepted_ = false;
  /// The implausibility of each cause's best witness.
  std::map<Departure, int> causes_;
  Case variant_;
  std::array<Outcome, 2> answers_;
  List<Departure> departures_;
};

}  // namespace infercheck::properties
