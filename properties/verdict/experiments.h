#pragma once

#include "properties/trial/trial.h"

// Questions that severity rules answer by running the function on nearby cases. `index` is an output's.
namespace infercheck::properties {

/// Many functions fill an unknown from another input that has to agree with it, without checking that it
/// does. The twin was then invalid, and the variant's answer is right.
bool fills_from_unchecked_input(Trial& trial, std::size_t index, std::size_t axis);

/// A function written for one rank may give that rank for [-2], and never check it on a static case. The
/// twin, of another rank, was then invalid.
bool assumes_an_unchecked_rank(Trial& trial, std::size_t index);

/// A declaration's rows know nothing of attributes, of other chips or of which optional inputs are given,
/// although each of those may choose a dtype.
bool declaration_covers_dtype(Trial& trial, std::size_t index);

/// Whether the variant is refused for its unknown dims or ranks, and not for the values that those take with
/// them.
bool refuses_shapes(Trial& trial);

/// Whether the twin has a dynamic input with no instance, and crashes only for that.
bool needs_empty_list(Trial& trial);

/// Whether the twin's operands differ in shape, and the function makes no attempt to broadcast.
bool needs_missing_broadcast(Trial& trial);

}  // namespace infercheck::properties
