#pragma once

#include "properties/search/case_pool.h"
#include "properties/trial/trial.h"

// Cases near a given one.
namespace infercheck::properties {

/// Whether the function gives a stored case the answer that it expects. Tests and tables hold nonsense too,
/// so if `may_be_nonsense`, no model may call the case invalid, and the answer may not rest on a read past a
/// rank.
bool is_evidence(const Target& target, const Case& c, const Expectation& expectation, bool may_be_nonsense);

/// The same valid call with other sizes: one case for each size that can be doubled along with its equals
/// while the function takes the same path. Small sizes, such as a box's 4, stay, as do those that an
/// attribute or a constant repeats.
std::vector<Case> derive_cases(const Target& target, const Case& valid);

/// A static case that a valid call with unknown dims stands for. Each gets the size that another input has on
/// that axis, or else a usual one. Nothing if a rank or a value is unknown, or the function refuses the
/// result.
std::optional<Case> derive_static_case(const Target& target, const Case& valid);

/// A few believable cases that are as like a finding's witness as they can be, but keep its law, as lines of
/// a case file. They mark how far the fault goes. `accepted` has cases to choose from.
std::vector<std::string> find_passes(const Target& target, const CasePool& accepted, Law law,
                                     const Case& witness, const std::optional<Case>& twin);

}  // namespace infercheck::properties
