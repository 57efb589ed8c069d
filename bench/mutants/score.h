#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "bench/mutants/judge.h"

namespace infercheck::mutation {

struct ScoreOptions {
  std::uint64_t seed = 1;
  std::size_t count = 300;
  unsigned jobs = 0;
  /// Only learn which mutants survive with models, at about half the cost.
  bool quick = false;
  /// Keep the stored results of other builds, but for mutants that survived and are not equivalent.
  bool only_survivors = false;
};

struct Result {
  Mutant mutant;
  bool equivalent = false;
  Grade with_models = Grade::survived;
  /// Not measured in a quick run, or for an equivalent mutant.
  Grade without_models = Grade::survived;
};

/// The keys in a file of equivalent and allowed mutants, which count alike. Throws Error at one that is none
/// of `mutants`, or has no reason.
std::set<std::string> read_equivalents(const fs::path& file, const std::vector<Mutant>& mutants);

/// Grades mutants in the seed's order until `count` of them have compiled. `on_result` is called by any
/// thread.
std::vector<Result> grade_sample(const Judge& judge, const std::set<std::string>& equivalents,
                                 const ScoreOptions& options,
                                 const std::function<void(const Result&)>& on_result);

/// The survivors, and the shares killed.
std::string render(const std::vector<Result>& results, bool quick);

/// With models, 98% of the mutants that are not equivalent have a finding, and no equivalent one has.
bool meets_target(const std::vector<Result>& results);

}  // namespace infercheck::mutation
