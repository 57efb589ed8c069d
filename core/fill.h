#pragma once

#include <array>
#include <cstdint>

// Checked code is built so that each byte of an uninitialised integer holds one pattern.
namespace infercheck {

inline constexpr std::uint8_t kFillByte = 0xAA;
inline constexpr std::uint32_t kFill32 = 0xAAAAAAAA;
/// The pattern at 32 bits, with and without a sign, and at 64.
inline constexpr auto kWideFills = std::to_array<std::int64_t>(
    {kFill32, static_cast<std::int32_t>(kFill32), static_cast<std::int64_t>(0xAAAAAAAAAAAAAAAA)});

/// The pattern at 8 or 16 bits, which an honest sum may also give.
constexpr bool is_narrow_fill(std::int64_t value) {
  return value == kFillByte || value == static_cast<std::int8_t>(kFillByte) ||
         value == static_cast<std::uint16_t>(kFill32) || value == static_cast<std::int16_t>(kFill32);
}

}  // namespace infercheck
