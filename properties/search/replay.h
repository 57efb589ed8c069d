#pragma once

#include <optional>
#include <vector>

#include "properties/search/counterexample.h"

// Applies the laws to given cases, with no search and no shrinking.
namespace infercheck::properties {

/// The violations of the law `options.only` on one sample.
std::vector<Counterexample> explain_sample(const Target& target, const Sample& sample, JudgeOptions options);

/// For a case with unknowns, visits samples that hide into it: the given twin, then up to `count` drawn ones
/// that the function accepts. If it crashes and has no such twin, the case itself is visited with no hiding.
void for_each_twin(const Target& target, const Case& variant, const std::optional<Case>& twin,
                   std::size_t count, const std::function<void(const Sample&)>& visit);

/// The weightiest violation on a case: a static one is judged with all its variants, another against twins.
std::optional<Counterexample> replay_case(const Target& target, const Case& c,
                                          const std::optional<Case>& twin);

/// Every violation of the law `options.only` that a finding's witness and twin show now. If there is none
/// because the static case gets an unknown answer, or the unknowns are refused, that is the violation.
std::vector<Counterexample> replay_witness(const Target& target, const Case& witness,
                                           const std::optional<Case>& twin, const JudgeOptions& options);

}  // namespace infercheck::properties
