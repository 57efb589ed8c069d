#pragma once

#include "core/case.h"
#include "core/signature.h"

namespace infercheck {

/// How many instances an output port has. Unless the case says, a dynamic output has as many as the first
/// dynamic input, or as an integer attribute named like a count (`num_split`, `N`) asks for, or one.
std::size_t output_count(const Signature& signature, const Case& c, std::size_t port);

/// What an output's dtype is before the dtype function runs.
inline DType fresh_dtype(const Case& c, std::size_t port) {
  return c.outputs[port].dtype.value_or(DType::float32);
}

/// A guess at an output's dtype, where nothing infers it. Unless the case says, it is the first input dtype
/// that the port allows, or else the port's first declared dtype.
DType preset_dtype(const Signature& signature, const Case& c, std::size_t port);

/// An output's format before inference. Unless the case says, it is the first input format other than ND.
Format preset_format(const Case& c, std::size_t port);

/// float16 if that is allowed, and else the first of them. An empty set allows any.
DType usual_dtype(DTypeSet allowed);

/// What `_` stands for in the case text: one element, which is the constant 1 where values can be read.
Tensor placeholder_for(const Port& port);

}  // namespace infercheck
