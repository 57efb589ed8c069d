#include <bitset>
#include <optional>

#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kPerm = 1;
constexpr size_t kY = 0;

/// Any dim can land on any axis, so they stay known only if they are all the same.
void PermuteAnyhow(Input x, gert::Shape& y) {
  y = *x.Shape();
  for (size_t axis = 1; axis < x.Rank(); ++axis) {
    if (x[axis] == x[0]) continue;
    SetDimsUnknown(y, x.Rank());
    return;
  }
}

ge::graphStatus Permute(Log log, Input x, const Values& perm, gert::Shape& y) {
  OPS_TRY(CheckOnePerAxis(log, perm, x));
  if (!perm.IsKnown()) {
    PermuteAnyhow(x, y);
    return ge::GRAPH_SUCCESS;
  }
  std::bitset<kMaxRank> taken;
  y.SetDimNum(x.Rank());
  for (size_t i = 0; i < x.Rank(); ++i) {
    const int64_t value = perm.Value(i);
    OPS_REQUIRE(log, value >= 0 && IsAxisOf(value, x.Rank()), "%s holds %s, but the axes of %s are 0 to %s",
                perm, value, x, x.Rank() - 1);
    const size_t axis = FromStart(value, x.Rank());
    OPS_REQUIRE(log, !taken[axis], "%s names axis %s of %s twice", perm, axis, x);
    taken[axis] = true;
    y[i] = x[axis];
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferTransposeShape(gert::InferShapeContext* context) {
  return InferFromValues<kPerm>(context, "perm", Permute);
}

ge::graphStatus InferTransposeRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  Values perm("perm");
  OPS_TRY(ReadValues(context, kPerm, perm));
  // An unknown perm can put any one dim on each axis.
  const auto permute = [&](size_t any) {
    Box y;
    for (size_t i = 0; i < x.Rank(); ++i)
      y.Append(x[perm.IsKnown() ? static_cast<size_t>(perm.Value(i)) : any]);
    return y;
  };
  return SetRange(context, kY, "y", CoverAxes(std::nullopt, x.Rank(), permute));
}

}  // namespace

IMPL_OP_INFERSHAPE(Transpose)
    .InferShape(InferTransposeShape)
    .InferShapeRange(InferTransposeRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kPerm});

}  // namespace ops::rules
