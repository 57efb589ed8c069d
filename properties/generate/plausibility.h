#pragma once

#include "properties/generate/domain.h"

namespace infercheck::properties {

/// From here up, a case is no evidence that a real network would meet a fault.
inline constexpr int kImplausible = 1000;

/// From here up, a case has something that is legal but rare, such as an empty input or a rank above 8.
inline constexpr int kRare = 10;

/// No real tensor is this large, so a fault that needs more is never an error.
inline constexpr double kHuge = 0x1p40;

/// How unlike a real call a static case looks. Below kImplausible it only ranks witnesses.
int implausibility(const Domain& domain, const Case& c);

/// The largest product of an input's non-zero dims, times the largest attribute or constant: about the
/// largest number that a shape rule could compute from the case.
double magnitude(const Case& c);

/// Whether a constant or a list holds a NaN or an infinity.
bool has_non_finite(const Case& c);

/// The largest single dim, attribute or constant, without its sign.
double largest_number(const Case& c);

}  // namespace infercheck::properties
