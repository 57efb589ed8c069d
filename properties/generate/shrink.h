#pragma once

#include <functional>

#include "properties/generate/hiding.h"

namespace infercheck::properties {

/// A static case and what to hide of it, if anything.
struct Sample {
  Case twin;
  Hiding hiding;
};

/// Gets each candidate in turn, and returns true to take it and end the search.
using TakeSample = std::function<bool(const Sample&)>;

/// Offers every sample that is one step simpler, boldest first. True if one was taken.
bool offer_simpler_samples(const Signature& signature, const Sample& sample, const TakeSample& take);

/// Moves to simpler samples while they still fail, trying at most `budget` of them.
void shrink(const Signature& signature, Sample& sample, std::size_t budget, const TakeSample& still_fails);

/// The same, but only by hiding less.
void shrink_hiding(Sample& sample, const TakeSample& still_fails);

}  // namespace infercheck::properties
