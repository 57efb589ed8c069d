#include <algorithm>
#include <bit>

#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/tiling_base_util.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/const_util.h"
#include "op_common/op_host/util/fp16.h"
#include "op_common/op_host/util/math_util.h"

// The Ops::Base helpers. They answer as CANN's do, faults included, because operators inherit those.
namespace infercheck::host {
namespace {

/// Calls `read` with a value of the tensor's element type.
template <typename Read>
bool read_as_integers(const gert::Tensor* tensor, Read read) {
  OP_CHECK_IF(tensor == nullptr, OP_LOGE("", "the constant input is missing"), return false);
  switch (tensor->GetDataType()) {
    case ge::DT_INT32:
      return read(int32_t{});
    case ge::DT_UINT32:
      return read(uint32_t{});
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return read(int64_t{});
    default:
      return false;
  }
}

}  // namespace

bool read_first_integer(const gert::Tensor* tensor, int64_t& value) {
  return read_as_integers(tensor,
                          [&]<typename T>(T) { return Ops::Base::GetValueToInteger<T>(tensor, value); });
}

bool read_integers(const gert::Tensor* tensor, gert::Shape& values) {
  return read_as_integers(tensor,
                          [&]<typename T>(T) { return Ops::Base::GetValueToShape<T>(tensor, values); });
}

int64_t reduced_axis(int64_t axis, int64_t rank) {
  OP_CHECK_IF(!Ops::Base::CheckAxisBounds(rank, axis),
              OP_LOGE("", "axis %" PRId64 " is outside rank %" PRId64, axis, rank), return -1);
  return axis < 0 ? axis + rank : axis;
}

}  // namespace infercheck::host

namespace Ops::Base {
namespace {

size_t stored_rank(const gert::Shape& shape) { return std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum); }

/// Works from the last dim to the first, so that the result can grow in place.
bool broadcast_into(const gert::Shape& operand, gert::Shape& result) {
  if (IsUnknownRank(operand) || IsUnknownRank(result)) {
    SetUnknownRank(result);
    return true;
  }
  const size_t operand_rank = stored_rank(operand);
  const size_t old_rank = stored_rank(result);
  const size_t rank = std::max(operand_rank, old_rank);
  if (rank > old_rank) result.SetDimNum(rank);
  for (size_t back = 1; back <= operand_rank; ++back) {
    const int64_t kept = back <= old_rank ? result.GetDim(old_rank - back) : 1;
    const int64_t given = operand.GetDim(operand_rank - back);
    const bool keeps = given == kept || given == 1 || (given == ge::UNKNOWN_DIM && kept != 1);
    OP_CHECK_IF(!keeps && kept != 1 && kept != ge::UNKNOWN_DIM,
                OP_LOGE("", "dims %" PRId64 " and %" PRId64 " do not broadcast", kept, given), return false);
    result.SetDim(rank - back, keeps ? kept : given);
  }
  return true;
}

void split(int64_t length, int64_t factor, SplitResult& result) {
  result.splitCount = static_cast<int32_t>(CeilDiv(length, factor));
  result.splitFactor = factor;
  result.splitTailFactor = (length - 1) % factor + 1;
}

}  // namespace

bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape.GetDim(0) == ge::UNKNOWN_DIM_NUM;
}

bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t axis = 0; axis < stored_rank(shape); ++axis) {
    if (shape.GetDim(axis) == ge::UNKNOWN_DIM) return true;
  }
  return false;
}

void SetUnknownRank(gert::Shape& shape) {
  shape.SetScalar();
  shape.AppendDim(ge::UNKNOWN_DIM_NUM);
}

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  OP_CHECK_IF(rank < 0, OP_LOGE("", "rank %" PRId64 " is negative", rank), return);
  shape.SetDimNum(rank);
  for (size_t axis = 0; axis < stored_rank(shape); ++axis) shape.SetDim(axis, ge::UNKNOWN_DIM);
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement{1};
  return shape.IsScalar() ? kOneElement : shape;  // NOLINT(*-const-ref-from-parameter): CANN's signature
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  const gert::Shape* input = context->GetInputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, input);
  gert::Shape* output = context->GetOutputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, output);
  *output = *input;
  return ge::GRAPH_SUCCESS;
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) {
  *result = *first;
  return broadcast_into(*second, *result);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  OP_CHECK_IF(shapes.empty(), OP_LOGE("", "there are no shapes to broadcast"), return false);
  *result = *shapes.front();
  return std::all_of(shapes.begin() + 1, shapes.end(),
                     [&](const gert::Shape* shape) { return broadcast_into(*shape, *result); });
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count) {
  OP_CHECK_IF(
      count == 0 || count > context->GetComputeNodeInputNum(),
      OP_LOGE(context, "cannot broadcast %zu of %zu inputs", count, context->GetComputeNodeInputNum()),
      return ge::GRAPH_FAILED);
  if (InferShape4Elewise(context) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  for (size_t index = 1; index < count; ++index) {
    if (!broadcast_into(*context->GetInputShape(index), *context->GetOutputShape(0))) return ge::GRAPH_FAILED;
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const gert::Tensor* axes = context->GetInputTensor(1);
  OP_CHECK_NULL_WITH_CONTEXT(context, axes);
  gert::Shape* output = context->GetOutputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, output);
  const bool* keep_dims = context->GetAttrs()->GetBool(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, keep_dims);

  const auto count = static_cast<int32_t>(axes->GetShapeSize());
  OP_CHECK_IF(count < 0, OP_LOGE(context, "the number of axes is negative"), return ge::GRAPH_FAILED);
  if (count == 0) return InferShape4Elewise(context);
  const gert::Shape* input = context->GetInputShape(0);
  const ge::DataType dtype = axes->GetDataType();
  if (dtype == ge::DT_INT32) return ReduceDims<int32_t>(input, axes, count, *keep_dims, output);
  if (dtype == ge::DT_INT64) return ReduceDims<int64_t>(input, axes, count, *keep_dims, output);
  OP_LOGE(context, "the axes must be int32 or int64");
  return ge::GRAPH_FAILED;
}

uint64_t LastPow2(uint64_t value) { return std::bit_floor(value | 1); }

bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length <= 0 || parts <= 0) return false;
  split(length, CeilDiv<int64_t>(length, parts), result);
  return true;
}

bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result) {
  if (length <= 0 || factor <= 0) return false;
  split(length, factor, result);
  if (result.splitCount == 1) result.splitFactor = 0;
  return true;
}

float tagFp16::toFloat() const { return std::bit_cast<_Float16>(val); }
uint16_t tagFp16::Round(float number) { return std::bit_cast<uint16_t>(static_cast<_Float16>(number)); }

bfloat16::operator float() const { return std::bit_cast<float>(uint32_t{value} << 16); }

bfloat16 bfloat16::round_to_bfloat16(float number) {
  constexpr uint16_t kNan = 0x7fc0;
  const auto bits = std::bit_cast<uint32_t>(number);
  const auto nearest_even = static_cast<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  return {std::isnan(number) ? kNan : nearest_even, from_bits()};
}

}  // namespace Ops::Base
