#pragma once

#include <cstddef>

#include "shapes.h"
#include "values.h"

// A rule is written for known ranks and axes. These run it on each value that an unknown one can take, and
// keep what the accepted runs agree on, which is the most precise sound answer.
namespace ops::rules {

/// Widens y to cover `other` as well.
inline void Cover(gert::Shape& y, const gert::Shape& other) {
  if (y.GetDimNum() != other.GetDimNum() || !Input("", &other).HasRank()) {
    SetRankUnknown(y);
    return;
  }
  for (size_t axis = 0; axis < y.GetDimNum(); ++axis) {
    if (y[axis] != other[axis]) y[axis] = kUnknownDim;
  }
}

/// Runs `trial(i, shape)` for each i below `count`. Returns false if none succeeds.
template <typename Trial>
[[gnu::noinline]] bool CoverTrials(size_t count, gert::Shape& y, Trial trial) {
  gert::Shape candidate;
  bool accepted = false;
  for (size_t i = 0; i < count; ++i) {
    if (trial(i, candidate) != ge::GRAPH_SUCCESS) continue;
    if (accepted) {
      Cover(y, candidate);
    } else {
      y = candidate;
    }
    accepted = true;
    if (!Input("", &y).HasRank()) break;
  }
  return accepted;
}

/// Runs `rule(log, ranked, y)`, where `ranked` is `input` at each rank that it can have. If none fits, the
/// message shows `other`, the input or value that restricts the rank.
template <typename Other, typename Rule>
ge::graphStatus AtEveryRank(Log log, Input input, const Other& other, gert::Shape& y, Rule rule) {
  if (input.HasRank()) return rule(log, input, y);
  gert::Shape ranked;
  const auto trial = [&](size_t rank, gert::Shape& candidate) {
    SetDimsUnknown(ranked, rank);
    return rule(kTrial, Input(input.Name(), &ranked), candidate);
  };
  OPS_REQUIRE(log, CoverTrials(kMaxRank + 1, y, trial), "%s fits %s at no rank up to %s", other, input,
              kMaxRank);
  return ge::GRAPH_SUCCESS;
}

/// The shape function of an operator whose inputs are x and the values of index `kIndex`. It runs
/// `rule(log, x, values, y)` at each rank that x can have.
template <size_t kIndex, typename Rule>
ge::graphStatus InferFromValues(gert::InferShapeContext* context, const char* name, Rule rule) {
  const Input x("x", context->GetInputShape(0));
  OPS_TRY(ReadInput(context, x));
  Values values(name);
  OPS_TRY(values.Read(context, kIndex));
  gert::Shape* y = context->GetOutputShape(0);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  return AtEveryRank(context, x, values, *y, [&](Log log, Input ranked, gert::Shape& result) {
    return rule(log, ranked, values, result);
  });
}

/// Runs `rule(log, x, index, y)` for each axis of x that the scalar `axis` can name.
template <typename Rule>
ge::graphStatus OnEveryAxis(Log log, Input x, const Values& axis, gert::Shape& y, Rule rule) {
  OPS_TRY(CheckScalar(log, axis));
  return AtEveryRank(log, x, axis, y, [&](Log rank_log, Input ranked, gert::Shape& result) {
    const size_t rank = ranked.Rank();
    OPS_REQUIRE(rank_log, rank > 0, "%s has no axis for %s to name", ranked, axis);
    if (axis.IsKnown()) {
      OPS_REQUIRE(rank_log, IsAxisOf(axis.Value(0), rank), "%s must be from -%s to %s for %s", axis, rank,
                  rank - 1, ranked);
      return rule(rank_log, ranked, FromStart(axis.Value(0), rank), result);
    }
    const auto trial = [&](size_t index, gert::Shape& candidate) {
      return rule(kTrial, ranked, index, candidate);
    };
    // When no axis fits, the last one serves to say why.
    return CoverTrials(rank, result, trial) ? ge::GRAPH_SUCCESS : rule(rank_log, ranked, rank - 1, result);
  });
}

}  // namespace ops::rules
