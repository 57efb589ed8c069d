#pragma once

#include "infercheck/hooks.h"

namespace gert {

/// Of a view, which inference never gets.
struct Stride {
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidStrideValue = INT64_MIN;

  INFERCHECK_DECLARED(size_t, GetDimNum)
  INFERCHECK_DECLARED(int64_t, GetStride)
  INFERCHECK_DECLARED(void, SetDimNum)
  INFERCHECK_DECLARED(void, SetStride)
  INFERCHECK_DECLARED(Stride&, AppendStride)
  int64_t& operator[](size_t) const { infercheck::host::unsupported(); }
};

}  // namespace gert
