#include <bitset>
#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kAxes = 1;
constexpr size_t kKeepDims = 0;
constexpr size_t kNoopWithEmptyAxes = 1;
constexpr size_t kY = 0;

using AxisSet = std::bitset<kMaxRank>;

struct Reduction {
  bool keeps_dims = false;
  bool skips_empty_axes = true;
};

void ReduceAxes(Input x, AxisSet reduced, bool keeps_dims, gert::Shape& y) {
  y.SetDimNum(0);
  for (size_t axis = 0; axis < x.Rank(); ++axis) {
    if (keeps_dims || !reduced[axis]) y.AppendDim(reduced[axis] ? 1 : x[axis]);
  }
}

/// Covers every choice of `count` axes. Runs of neighbouring axes, wrapping round, are enough for that: they
/// put each dim of x in each place that it can reach.
void ReduceAnyAxes(Input x, size_t count, const Reduction& reduction, gert::Shape& y) {
  if (count == 0) {
    ReduceAxes(x, reduction.skips_empty_axes ? AxisSet() : AxisSet().set(), reduction.keeps_dims, y);
    return;
  }
  CoverTrials(x.Rank(), y, [&](size_t first, gert::Shape& candidate) {
    AxisSet reduced;
    for (size_t i = 0; i < count; ++i) reduced[(first + i) % x.Rank()] = true;
    ReduceAxes(x, reduced, reduction.keeps_dims, candidate);
    return ge::GRAPH_SUCCESS;
  });
}

ge::graphStatus Reduce(Log log, Input x, const Values& axes, const Reduction& reduction, gert::Shape& y) {
  OPS_REQUIRE(log, axes.Rank() <= 1, "%s must be a vector or a scalar", axes);
  if (axes.Count() == kUnknownDim) {
    CoverTrials(x.Rank() + 1, y, [&](size_t count, gert::Shape& candidate) {
      ReduceAnyAxes(x, count, reduction, candidate);
      return ge::GRAPH_SUCCESS;
    });
    return ge::GRAPH_SUCCESS;
  }
  const auto count = static_cast<size_t>(axes.Count());
  OPS_REQUIRE(log, count <= x.Rank(), "%s names more axes than %s has", axes, x);
  if (count == 0 || !axes.IsKnown()) {
    ReduceAnyAxes(x, count, reduction, y);
    return ge::GRAPH_SUCCESS;
  }

  AxisSet reduced;
  for (size_t i = 0; i < count; ++i) {
    OPS_REQUIRE(log, IsAxisOf(axes.Value(i), x.Rank()), "%s holds %s, which is no axis of %s", axes,
                axes.Value(i), x);
    const size_t axis = FromStart(axes.Value(i), x.Rank());
    OPS_REQUIRE(log, !reduced[axis], "%s names axis %s of %s twice", axes, axis, x);
    reduced[axis] = true;
  }
  ReduceAxes(x, reduced, reduction.keeps_dims, y);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferReduceSumShape(gert::InferShapeContext* context) {
  Reduction reduction;
  OPS_TRY(ReadAttribute(context, kKeepDims, "keep_dims", reduction.keeps_dims));
  OPS_TRY(ReadAttribute(context, kNoopWithEmptyAxes, "noop_with_empty_axes", reduction.skips_empty_axes));
  return InferFromValues<kAxes>(context, "axes",
                                [reduction](Log log, Input x, const Values& axes, gert::Shape& y) {
                                  return Reduce(log, x, axes, reduction, y);
                                });
}

ge::graphStatus InferReduceSumRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  Values axes("axes");
  OPS_TRY(ReadValues(context, kAxes, axes));
  const auto count = static_cast<size_t>(axes.Count());
  const bool keeps_dims = *FindAttribute<bool>(context, kKeepDims);
  const bool reduces_all = count == 0 && !*FindAttribute<bool>(context, kNoopWithEmptyAxes);
  // As in ReduceAnyAxes, a run from each first axis stands in for values that are not known.
  const auto reduce = [&](size_t first) {
    AxisSet reduced = reduces_all ? AxisSet().set() : AxisSet();
    for (size_t i = 0; i < count; ++i) {
      reduced[axes.IsKnown() ? FromStart(axes.Value(i), x.Rank()) : (first + i) % x.Rank()] = true;
    }
    Box y;
    for (size_t axis = 0; axis < x.Rank(); ++axis) {
      if (keeps_dims || !reduced[axis]) y.Append(reduced[axis] ? Exactly(1) : x[axis]);
    }
    return y;
  };
  return SetRange(context, kY, "y", CoverAxes(std::nullopt, x.Rank(), reduce));
}

}  // namespace

IMPL_OP_INFERSHAPE(ReduceSum)
    .InferShape(InferReduceSumShape)
    .InferShapeRange(InferReduceSumRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kAxes});

}  // namespace ops::rules
