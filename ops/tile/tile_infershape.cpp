#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kMultiples = 1;
constexpr size_t kY = 0;

/// `rank` is the length of multiples. x gains leading dims of 1 to match it.
ge::graphStatus Repeat(Log log, Input x, const Values& multiples, size_t rank, gert::Shape& y) {
  OPS_REQUIRE(log, rank >= x.Rank(), "%s must have a value for each axis of %s", multiples, x);
  OPS_REQUIRE(log, rank <= kMaxRank, "%s would give y a rank above %s", multiples, kMaxRank);
  const size_t added = rank - x.Rank();
  y.SetDimNum(rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t dim = axis < added ? 1 : x[axis - added];
    const int64_t times = multiples.IsKnown() ? multiples.Value(axis) : kUnknownDim;
    OPS_REQUIRE(log, times >= 0 || !multiples.IsKnown(), "%s must have no negative value", multiples);
    OPS_REQUIRE(log, SetBetween(y[axis], Wide{Least(dim)} * Least(times), Wide{Most(dim)} * Most(times)),
                "%s repeated by %s goes past int64 on axis %s", x, multiples, axis);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus RepeatAtEveryLength(Log log, Input x, const Values& multiples, gert::Shape& y) {
  OPS_REQUIRE(log, multiples.MayHaveRank(1), "%s must be a vector", multiples);
  if (multiples.Count() != kUnknownDim)
    return Repeat(log, x, multiples, static_cast<size_t>(multiples.Count()), y);
  CoverTrials(kMaxRank + 1, y, [&](size_t rank, gert::Shape& candidate) {
    return Repeat(kTrial, x, multiples, rank, candidate);
  });
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferTileShape(gert::InferShapeContext* context) {
  return InferFromValues<kMultiples>(context, "multiples", RepeatAtEveryLength);
}

ge::graphStatus InferTileRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  Values multiples("multiples");
  OPS_TRY(ReadValues(context, kMultiples, multiples));
  const auto rank = static_cast<size_t>(multiples.Count());
  Box y;
  for (size_t axis = 0; axis < rank; ++axis) {
    y.Append(x.FromEnd(rank - axis) * (multiples.IsKnown() ? Exactly(multiples.Value(axis)) : kAnySize));
  }
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(Tile)
    .InferShape(InferTileShape)
    .InferShapeRange(InferTileRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kMultiples});

}  // namespace ops::rules
