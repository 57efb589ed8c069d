#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX1 = 0;
constexpr size_t kX2 = 1;
constexpr size_t kY = 0;

/// An operand of unknown rank may be the longer one, unless the other already has the highest rank.
void BroadcastWithUnknownRank(Input other, gert::Shape& y) {
  if (other.Rank() != kMaxRank) {
    SetRankUnknown(y);
    return;
  }
  y.SetDimNum(kMaxRank);
  for (size_t axis = 0; axis < kMaxRank; ++axis) y[axis] = other[axis] == 1 ? kUnknownDim : other[axis];
}

ge::graphStatus InferAddShape(gert::InferShapeContext* context) {
  const Input x1("x1", context->GetInputShape(kX1));
  const Input x2("x2", context->GetInputShape(kX2));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_TRY(ReadInput(context, x1));
  OPS_TRY(ReadInput(context, x2));
  OPS_REQUIRE_PRESENT(context, y, "output y");
  if (!x1.HasRank() || !x2.HasRank()) {
    BroadcastWithUnknownRank(x1.HasRank() ? x1 : x2, *y);
    return ge::GRAPH_SUCCESS;
  }

  const size_t rank = x1.Rank() < x2.Rank() ? x2.Rank() : x1.Rank();
  const Input longer = x1.Rank() == rank ? x1 : x2;
  const Input shorter = x1.Rank() == rank ? x2 : x1;
  const size_t offset = rank - shorter.Rank();
  *y = *longer.Shape();
  for (size_t axis = offset; axis < rank; ++axis) {
    OPS_REQUIRE(context, Broadcast((*y)[axis], shorter[axis - offset]),
                "%s and %s do not broadcast: %s and %s differ, and neither is 1", x1, x2, longer[axis],
                shorter[axis - offset]);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferAddRange(gert::InferShapeRangeContext* context) {
  const Box x1(context->GetInputShapeRange(kX1));
  const Box x2(context->GetInputShapeRange(kX2));
  return SetRange(context, kY, "y", Broadcast(x1, x2));
}

ge::graphStatus InferAddDtype(gert::InferDataTypeContext* context) {
  OPS_TRY(CheckSameDtype(context, kX1, "x1", kX2, "x2"));
  return CopyDtype(context, kX1, "x1", kY, "y");
}

}  // namespace

IMPL_OP_INFERSHAPE(Add).InferShape(InferAddShape).InferShapeRange(InferAddRange).InferDataType(InferAddDtype);

}  // namespace ops::rules
