#pragma once

#include <cstdint>
#include <span>

#include "core/case.h"
#include "core/signature.h"

// A case as bytes, for libFuzzer and for memory shared between processes. The form is private to one build;
// what lasts is the case text.
namespace infercheck {

/// The number of bytes used, or 0 if the case does not fit.
std::size_t encode(const Case& c, std::span<std::uint8_t> bytes);

/// False, leaving the case unusable, unless the bytes hold a case that fits the signature.
bool decode(std::span<const std::uint8_t> bytes, const Signature& signature, Case& c);

}  // namespace infercheck
