#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kGamma = 1;
constexpr size_t kY = 0;
constexpr size_t kRstd = 1;

/// Requires x to end in gamma's shape, and refines y, which holds x's, by it.
ge::graphStatus MatchGamma(Log log, Input x, Input gamma, gert::Shape& y) {
  bool fits = gamma.Rank() <= x.Rank();
  for (size_t axis = 0; fits && axis < gamma.Rank(); ++axis) {
    fits = Unify(y[x.Rank() - gamma.Rank() + axis], gamma[axis]);
  }
  OPS_REQUIRE(log, fits, "%s must equal the last dims of %s", gamma, x);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferRmsNormShape(gert::InferShapeContext* context) {
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  gert::Shape* rstd = context->GetOutputShape(kRstd);
  OPS_REQUIRE_PRESENT(context, rstd, "output rstd");
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x, *y, *rstd));
  const Input gamma("gamma", context->GetInputShape(kGamma));
  OPS_TRY(ReadInput(context, gamma));
  OPS_REQUIRE(context, gamma.Rank() > 0, "%s must span at least one axis of %s", gamma, x);
  if (!x.HasRank()) return ge::GRAPH_SUCCESS;
  if (gamma.HasRank()) OPS_TRY(MatchGamma(context, x, gamma, *y));

  return AtEveryRank(context, gamma, x, *rstd, [x](Log log, Input ranked, gert::Shape& reduced) {
    OPS_REQUIRE(log, ranked.Rank() > 0 && ranked.Rank() <= x.Rank(), "%s must span the last axes of %s",
                ranked, x);
    reduced = *x.Shape();
    for (size_t axis = x.Rank() - ranked.Rank(); axis < x.Rank(); ++axis) reduced[axis] = 1;
    return ge::GRAPH_SUCCESS;
  });
}

ge::graphStatus InferRmsNormRange(gert::InferShapeRangeContext* context) {
  Box y(context->GetInputShapeRange(kX));
  const Box gamma(context->GetInputShapeRange(kGamma));
  const size_t first = y.Rank() - gamma.Rank();
  Match(y, first, gamma);
  Box rstd = y;
  for (size_t axis = first; axis < y.Rank(); ++axis) rstd[axis] = Exactly(1);
  OPS_TRY(SetRange(context, kY, "y", y));
  return SetRange(context, kRstd, "rstd", rstd);
}

ge::graphStatus InferRmsNormDtype(gert::InferDataTypeContext* context) {
  OPS_TRY(CopyDtype(context, kX, "x", kY, "y"));
  return SetDtype(context, kRstd, "rstd", ge::DT_FLOAT);
}

}  // namespace

IMPL_OP_INFERSHAPE(RmsNorm)
    .InferShape(InferRmsNormShape)
    .InferShapeRange(InferRmsNormRange)
    .InferDataType(InferRmsNormDtype);

}  // namespace ops::rules
