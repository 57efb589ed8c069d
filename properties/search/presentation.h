#pragma once

#include <span>

#include "properties/generate/shrink.h"
#include "properties/trial/trial.h"

// A shrunk witness is small, but need not look like any real call. These steps make it one that the
// operator's owner recognises. Each keeps only changes after which the sample still fails.
namespace infercheck::properties {

/// Replaces the sample by one of the valid calls, with as few of its own parts as it can. False if none
/// fails.
bool move_to_valid_call(const Signature& signature, std::span<const Case> valid_calls, Sample& sample,
                        const TakeSample& still_fails);

/// Puts the placeholder in each input that has no bearing on the sample's answers, and returns their mask.
/// With `only_placeholders`, it looks only at those that already hold it.
std::uint64_t blank_unread_inputs(const Target& target, bool only_placeholders, Sample& sample,
                                  const TakeSample& still_fails);

/// Gives dims different sizes, so that a reader sees which went where. Dims that the function may take to be
/// equal without checking stay equal. Numbers that are 0 for no reason become 1, and data gets a batch axis.
void use_telling_sizes(const Target& target, std::uint64_t unread, Sample& sample,
                       const TakeSample& still_fails);

}  // namespace infercheck::properties
