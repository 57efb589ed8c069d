#pragma once

#include <cmath>
#include <complex>
#include <cstdint>

namespace Ops::Base {

using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

/// The upper half of a float. Arithmetic and comparisons go through float.
struct bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
  template <typename Number>
  bfloat16(const Number& number) : bfloat16(round_to_bfloat16(static_cast<float>(number))) {}

  static bfloat16 round_to_bfloat16(float number);
  operator float() const;

  uint16_t value = 0;
};

}  // namespace Ops::Base
