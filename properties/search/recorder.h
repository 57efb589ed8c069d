#pragma once

#include <map>
#include <unordered_map>

#include "properties/search/counterexample.h"
#include "properties/search/examiner.h"

namespace infercheck::properties {

/// Applies the laws, and keeps the best witness of each cause. A search meets one fault thousands of times,
/// so most violations cost one lookup. One that is new, or weightier than its cause's witness, is shrunk
/// within that cause and made presentable, run once more to record its stack and its text, and passed on at
/// once.
class Recorder final : public Judge {
 public:
  /// Leaves in a trial the violations of what it ran last.
  using Laws = std::function<void(Trial&)>;

  Recorder(const Target& target, CounterexampleSink sink, Laws laws = apply_laws);

  void judge(Trial& trial) override;

  /// Judges again the causes whose law every accepted case broke, now that this is known. Rare cases, which
  /// often take a short cut, are not counted.
  void finish() override;

 private:
  struct Sighting {
    std::uint64_t count = 0;
    Weight best;
  };
  struct Kept {
    Weight weight;
    Sample sample;
    Violation violation;
    Evidence evidence = Evidence::none;
    /// The inputs that print as `_`.
    std::uint64_t unread = 0;
  };

  void count_accepted(const Trial& trial);
  bool is_broken_on_every_case(const Cause& cause, std::uint64_t hash);
  void keep_valid_call(const Trial& trial);
  void present(Kept& kept, const JudgeOptions& options);
  void investigate(Sample sample, Violation seen, const JudgeOptions& options);
  const Violation* find_again(const Sample& sample, const Violation& seen, const JudgeOptions& options,
                              bool at_same_site = true);
  std::optional<Counterexample> explain(const Kept& kept, JudgeOptions options);

  const Target& target_;
  CounterexampleSink sink_;
  Laws laws_;
  Trial retrial_;
  /// Both by a hash of the cause and the site.
  std::unordered_map<std::uint64_t, Sighting> sightings_;
  std::map<std::uint64_t, Kept> kept_;
  /// Some of the tree's own, which differ in ranks or attributes.
  std::vector<Case> valid_calls_;
  /// The ports that some accepted static case wrote.
  std::uint64_t written_outputs_ = 0;
  /// Accepted static cases, and how many of them broke each law.
  std::uint64_t accepted_ = 0;
  std::array<std::uint64_t, kLaws.size()> accepted_breaking_{};
};

}  // namespace infercheck::properties
