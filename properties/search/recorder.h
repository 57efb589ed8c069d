#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "properties/generate/shrink.h"
#include "properties/laws/trial.h"

namespace infercheck::properties {

/// A finding whose site is still a stack of code addresses, innermost first.
struct Evidence {
  Finding finding;
  std::vector<std::uintptr_t> stack;
  int oddness = 0;
};

using EvidenceSink = std::function<void(const Evidence&)>;

/// Applies the laws to a sample: to its variant if it hides something, else to its static case.
void judge_sample(Trial& trial, const Sample& sample, const JudgeOptions& options);

/// Turns a violation from an explaining trial into evidence.
Evidence to_evidence(const Target& target, const Violation& violation);

/// Keeps the best witness of each cause. A violation that is new, or weightier than its cause's witness, is
/// shrunk within that cause and passed on at once; the rest cost one lookup.
class Recorder {
 public:
  Recorder(const Target& target, EvidenceSink sink);

  /// Takes the violations that the trial now holds.
  void record(const Trial& trial);

  /// Raises to errors the warnings that every accepted static case earned: no better witness can exist. Rare
  /// cases, which often take a short cut, are not counted.
  void promote_universal_faults(std::uint64_t accepted_cases);

 private:
  using Weight = std::tuple<Severity, Trust, int>;
  struct Sighting {
    std::uint64_t count = 0;
    Weight best;
  };
  struct Cause {
    Weight weight;
    Evidence evidence;
    bool is_static = false;
  };

  void investigate(Sample sample, Violation seen, const JudgeOptions& options);
  const Violation* find_again(const Sample& sample, const Violation& seen, const JudgeOptions& options,
                              bool at_same_site = true);
  std::optional<Evidence> explain(const Sample& sample, const Violation& seen, JudgeOptions options);

  const Target& target_;
  EvidenceSink sink_;
  Trial retrial_;
  std::unordered_map<std::uint64_t, Sighting> sightings_;
  std::map<std::uint64_t, Cause> causes_;
  /// How many accepted static cases broke each law.
  std::array<std::uint64_t, kLaws.size()> accepted_breaking_{};
};

}  // namespace infercheck::properties
