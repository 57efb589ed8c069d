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
  int weigh(const Sample& sample, int score);
  void investigate(Sample sample, const Departure& seen);
  void explain(const Sample& sample, const Departure& seen, int weight);

  VersionPair pair_;
  Sink sink_;
  bool is_twin_accepted_ = false;
  /// The implausibility of each cause's best witness.
  std::map<Departure, int> causes_;
};

}  // namespace infercheck::properties
