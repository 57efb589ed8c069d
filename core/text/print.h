#pragma once

#include <span>
#include <string>

#include "core/case.h"
#include "core/expectation.h"
#include "core/outcome.h"
#include "core/signature.h"

namespace infercheck {

std::string to_text(AttributeType type);
std::string to_text(const Shape& shape);
std::string to_text(const Tensor& tensor);
std::string to_text(const Attribute& value, AttributeType type);
std::string to_text(const Output& output);
std::string to_text(std::span<const Output> outputs);
std::string to_text(const Expectation& expectation);

/// The outputs, `reject: REASON` or `crash: KIND`, on one line.
std::string to_text(const Outcome& outcome);
std::string to_text(const Launch& launch);

/// Leaves out what is absent or at its default. parse_case undoes this. An input whose mask_bit is in
/// `unread` prints as `_` if it is the placeholder.
std::string to_text(const Signature& signature, const Case& c, std::uint64_t unread = 0);

/// One line, for people: `Concat(concat_dim: const, x: dynamic, N: int = 1) -> y`.
std::string to_text(const Signature& signature);

}  // namespace infercheck
