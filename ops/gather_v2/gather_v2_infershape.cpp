#include <algorithm>
#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kIndices = 1;
constexpr size_t kAxis = 2;
constexpr size_t kBatchDims = 0;
constexpr size_t kY = 0;

/// y is x with `axis` replaced by the dims of indices that follow the `batch` leading ones, which both share.
ge::graphStatus Gather(Log log, Input x, Input indices, size_t axis, size_t batch, gert::Shape& y) {
  OPS_REQUIRE(log, batch <= axis, "axis %s of %s is one of the %s batch dims", axis, x, batch);
  OPS_REQUIRE(log, x.Rank() - 1 + indices.Rank() - batch <= kMaxRank,
              "%s and %s would give y a rank above %s", x, indices, kMaxRank);
  y.SetDimNum(0);
  AppendDims(y, x, 0, axis);
  AppendDims(y, indices, batch, indices.Rank());
  AppendDims(y, x, axis + 1, x.Rank());
  for (size_t i = 0; i < batch; ++i) {
    OPS_REQUIRE(log, Unify(y[i], indices[i]), "%s and %s must agree on their %s batch dims", x, indices,
                batch);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GatherOnAxis(Log log, Input x, Input indices, const Values& axis, int64_t batch_dims,
                             gert::Shape& y) {
  const size_t rank = indices.Rank();
  OPS_REQUIRE(log, IsAxisOf(batch_dims, rank) || batch_dims == static_cast<int64_t>(rank),
              "batch_dims is %s, but must be from -%s to %s for %s", batch_dims, rank, rank, indices);
  return OnEveryAxis(log, x, axis, y, [=](Log axis_log, Input ranked, size_t index, gert::Shape& result) {
    return Gather(axis_log, ranked, indices, index, FromStart(batch_dims, rank), result);
  });
}

ge::graphStatus InferGatherShape(gert::InferShapeContext* context) {
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x));
  const Input indices("indices", context->GetInputShape(kIndices));
  OPS_TRY(ReadInput(context, indices));
  Values axis("axis");
  OPS_TRY(axis.Read(context, kAxis));
  Named batch_dims{"batch_dims", 0};
  OPS_TRY(ReadAttribute(context, kBatchDims, batch_dims.name, batch_dims.value));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  return AtEveryRank(context, indices, Together(x, axis, batch_dims), *y,
                     [&](Log log, Input ranked, gert::Shape& result) {
                       return GatherOnAxis(log, x, ranked, axis, batch_dims.value, result);
                     });
}

ge::graphStatus InferGatherRange(gert::InferShapeRangeContext* context) {
  Box x(context->GetInputShapeRange(kX));
  const Box indices(context->GetInputShapeRange(kIndices));
  std::optional<int64_t> axis;
  OPS_TRY(ReadFirstValue(context, kAxis, "axis", axis));
  const size_t batch = FromStart(*FindAttribute<int64_t>(context, kBatchDims), indices.Rank());
  Match(x, 0, indices.Replaced(batch, indices.Rank(), Box()));
  const auto gather = [&](size_t index) {
    index = std::max(index, batch);  // An unknown axis is none of the batch dims.
    return x.Replaced(index, index + 1, indices.Replaced(0, batch, Box()));
  };
  return SetRange(context, kY, "y", CoverAxes(axis, x.Rank(), gather));
}

}  // namespace

IMPL_OP_INFERSHAPE(GatherV2)
    .InferShape(InferGatherShape)
    .InferShapeRange(InferGatherRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kAxis});

}  // namespace ops::rules
