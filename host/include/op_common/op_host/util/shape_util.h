#pragma once

#include "exe_graph/runtime/shape.h"
#include "op_common/op_host/util/opbase_export.h"

namespace Ops::Base {

/// Exactly [-2].
bool IsUnknownRank(const gert::Shape& shape);
/// Some dim is -1, which is false of [-2].
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

/// A scalar has the one axis 0.
template <typename Rank, typename Axis>
bool CheckAxisBounds(const Rank rank, const Axis axis) {
  const auto count = static_cast<int64_t>(rank);
  const auto position = static_cast<int64_t>(axis);
  return count == 0 ? position == 0 : -count <= position && position < count;
}

}  // namespace Ops::Base
