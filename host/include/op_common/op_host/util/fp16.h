#pragma once

#include <cmath>
#include <cstdint>

#include "op_common/op_host/util/opbase_export.h"

namespace Ops::Base {

/// IEEE half precision. Arithmetic and comparisons go through float.
struct tagFp16 {
  tagFp16() = default;
  /// Takes the bits, where every other type gives a value.
  tagFp16(uint16_t bits) : val(bits) {}
  template <typename Number>
  tagFp16(const Number& number) : val(Round(static_cast<float>(number))) {}

  operator float() const { return toFloat(); }
  float toFloat() const;
  double toDouble() const { return toFloat(); }
  int32_t toInt32() const { return static_cast<int32_t>(std::nearbyint(toFloat())); }
  int IsInf() const { return std::isinf(toFloat()) ? (toFloat() < 0 ? -1 : 1) : 0; }

  uint16_t val = 0;

 private:
  static uint16_t Round(float number);
};

using fp16_t = tagFp16;

}  // namespace Ops::Base
