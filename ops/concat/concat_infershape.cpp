#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

// Concat, ConcatV2 and ConcatD differ only in where the axis comes from. All three count the connected
// inputs and ignore the attribute N.
namespace ops::rules {
namespace {

constexpr size_t kConcatAxis = 0;
constexpr size_t kConcatX = 1;
constexpr size_t kConcatV2X = 0;
constexpr size_t kConcatV2Axis = 1;
constexpr size_t kConcatDX = 0;
constexpr size_t kConcatDAxisAttribute = 0;
constexpr size_t kY = 0;

/// The instances of the dynamic input x.
struct Pieces {
  const gert::InferShapeContext* context;
  size_t start;
  size_t count;

  Input operator[](size_t i) const { return {"x", context->GetInputShape(start + i)}; }
};

enum class Fault { kNone, kMissing, kMalformed, kRank, kDim, kOverflow };

/// Why the pieces do not join on an axis. It is a value, since trying an axis in vain is not yet an error.
struct Misfit {
  Fault fault = Fault::kNone;
  size_t piece = 0;
};

/// The total along the axis.
class Length {
 public:
  /// An unknown dim adds at least 0, so it cannot undo an overflow.
  Fault Add(int64_t dim) {
    if (__builtin_expect(dim >= 0, 1)) {
      return __builtin_add_overflow(known_, dim, &known_) ? Fault::kOverflow : Fault::kNone;
    }
    has_unknown_ = true;
    return dim == kUnknownDim ? Fault::kNone : Fault::kMalformed;
  }

  /// At the limit of int64, every unknown dim has to be 0.
  int64_t Dim() const { return has_unknown_ && known_ != kMaxDim ? kUnknownDim : known_; }

 private:
  int64_t known_ = 0;
  bool has_unknown_ = false;
};

/// Refines the dims of y off the axis by one piece, and adds the piece to the length.
[[gnu::always_inline]] inline Fault Append(Input x, size_t rank, size_t axis, gert::Shape& y,
                                           Length& length) {
  if (!x.IsPresent()) return Fault::kMissing;
  if (__builtin_expect(x.Rank() != rank, 0) || (rank == 1 && !x.HasRank())) {
    return x.HasRank() ? Fault::kRank : length.Add(kUnknownDim);
  }
  y[axis] = x[axis];  // Spares the loop a test for the axis.
  for (size_t i = 0; i < rank; ++i) {
    if (!Unify(y[i], x[i])) return Fault::kDim;
  }
  return length.Add(x[axis]);
}

/// y comes in as the shape of piece `first`, the first of known rank.
[[gnu::always_inline]] inline Misfit Join(Pieces pieces, size_t first, size_t rank, size_t axis,
                                          gert::Shape& y) {
  Length length;
  length.Add(y[axis]);
  if (first > 0) length.Add(kUnknownDim);
  for (size_t i = first + 1; i < pieces.count; ++i) {
    const Fault fault = Append(pieces[i], rank, axis, y, length);
    if (__builtin_expect(fault == Fault::kNone, 1)) continue;
    y[axis] = kUnknownDim;
    return {fault, i};
  }
  y[axis] = length.Dim();
  return {};
}

/// Logs why Join failed, given what it left in y.
[[gnu::cold, gnu::noinline]] ge::graphStatus Explain(Pieces pieces, Misfit misfit, size_t axis,
                                                     const gert::Shape& y, const char* preface) {
  const gert::InferShapeContext* context = pieces.context;
  const size_t i = misfit.piece;
  const gert::Shape* x = pieces[i].Shape();
  OPS_REQUIRE(context, misfit.fault != Fault::kMissing, "input x[%s] is missing", i);
  OPS_REQUIRE(context, misfit.fault != Fault::kMalformed,
              "x[%s] %s is malformed: a dim is neither a size nor -1", i, x);
  OPS_REQUIRE(context, misfit.fault != Fault::kRank, "x[%s] %s must have rank %s, like the inputs before it",
              i, x, y.GetDimNum());
  OPS_REQUIRE(context, misfit.fault != Fault::kDim,
              "%sx[%s] %s must match the inputs before it, %s, in every dim but %s", preface, i, x, &y, axis);
  OPS_REJECT(context, "%sx[%s] %s takes the total along axis %s past int64", preface, i, x, axis);
}

/// Tries every axis, and keeps each dim on which those that fit agree.
[[gnu::noinline]] ge::graphStatus JoinOnAnyAxis(Pieces pieces, size_t first, gert::Shape& y) {
  const size_t rank = y.GetDimNum();
  const auto trial = [&](size_t axis, gert::Shape& candidate) {
    candidate = *pieces[first].Shape();
    return Join(pieces, first, rank, axis, candidate).fault == Fault::kNone ? ge::GRAPH_SUCCESS
                                                                            : ge::GRAPH_FAILED;
  };
  if (CoverTrials(rank, y, trial)) return ge::GRAPH_SUCCESS;
  const Misfit misfit = Join(pieces, first, rank, rank - 1, y);
  return Explain(pieces, misfit, rank - 1, y, "no value of concat_dim fits; on the last axis, ");
}

/// When no piece shows the rank, the axis still has to exist at some rank.
[[gnu::noinline]] ge::graphStatus JoinUnranked(const gert::InferShapeContext* context, const int64_t* axis,
                                               gert::Shape& y) {
  OPS_REQUIRE(context, axis == nullptr || IsAxisOf(*axis, kMaxRank),
              "concat_dim is %s, but no x can have a rank above %s", *axis, kMaxRank);
  SetRankUnknown(y);
  return ge::GRAPH_SUCCESS;
}

/// `ranked` is piece `first`, the first of known rank.
[[gnu::always_inline]] inline ge::graphStatus JoinRanked(size_t rank, Pieces pieces, size_t first,
                                                         Input ranked, const int64_t* axis, gert::Shape& y) {
  OPS_TRY(ReadDims(pieces.context, ranked, rank, y));
  OPS_REQUIRE(pieces.context, rank > 0, "x[%s] is a scalar, which has no axis to join on", first);
  if (__builtin_expect(axis == nullptr, 0)) return JoinOnAnyAxis(pieces, first, y);

  OPS_REQUIRE(pieces.context, IsAxisOf(*axis, rank),
              "concat_dim is %s, but must be from -%s to %s for x[%s] %s", *axis, rank, rank - 1, first,
              ranked.Shape());
  const size_t index = FromStart(*axis, rank);
  const Misfit misfit = Join(pieces, first, rank, index, y);
  return misfit.fault == Fault::kNone ? ge::GRAPH_SUCCESS : Explain(pieces, misfit, index, y, "");
}

/// `axis` is null if its value is not known yet.
ge::graphStatus InferJoinedShape(gert::InferShapeContext* context, size_t x_index, const int64_t* axis) {
  const gert::AnchorInstanceInfo* port = context->GetIrInputInstanceInfo(x_index);
  OPS_REQUIRE(context, port != nullptr && port->GetInstanceNum() > 0, "%s needs at least one tensor", "x");
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  const Pieces pieces{context, port->GetInstanceStart(), port->GetInstanceNum()};

  size_t first = 0;
  Input ranked = pieces[first];
  while (ranked.IsPresent() && !ranked.HasRank()) {
    if (++first == pieces.count) return JoinUnranked(context, axis, *y);
    ranked = pieces[first];
  }
  OPS_REQUIRE(context, ranked.IsPresent(), "input x[%s] is missing", first);
  return Unrolled<JoinRanked, 4, 3>(ranked.Rank(), pieces, first, ranked, axis, *y);
}

template <size_t kXIndex, size_t kAxisIndex>
ge::graphStatus InferShapeFromAxisInput(gert::InferShapeContext* context) {
  Values concat_dim("concat_dim");
  OPS_TRY(concat_dim.Read(context, kAxisIndex));
  OPS_TRY(CheckScalar(context, concat_dim));
  if (!concat_dim.IsKnown()) return InferJoinedShape(context, kXIndex, nullptr);
  const int64_t axis = concat_dim.Value(0);
  return InferJoinedShape(context, kXIndex, &axis);
}

ge::graphStatus InferShapeFromAxisAttribute(gert::InferShapeContext* context) {
  const auto* axis = FindAttribute<int64_t>(context, kConcatDAxisAttribute);
  OPS_REQUIRE_PRESENT(context, axis, "attribute concat_dim");
  return InferJoinedShape(context, kConcatDX, axis);
}

ge::graphStatus InferJoinedRange(gert::InferShapeRangeContext* context, size_t x_index,
                                 std::optional<int64_t> axis) {
  const size_t count = context->GetIrInputInstanceInfo(x_index)->GetInstanceNum();
  const Box first(context->GetDynamicInputShapeRange(x_index, 0));
  const auto join = [&](size_t index) {
    Box y = first;
    for (size_t i = 1; i < count; ++i) {
      const Box x(context->GetDynamicInputShapeRange(x_index, i));
      const Interval length = y[index] + x[index];
      Match(y, 0, x);
      y[index] = length;
    }
    return y;
  };
  return SetRange(context, kY, "y", CoverAxes(axis, first.Rank(), join));
}

template <size_t kXIndex, size_t kAxisIndex>
ge::graphStatus InferRangeFromAxisInput(gert::InferShapeRangeContext* context) {
  std::optional<int64_t> axis;
  OPS_TRY(ReadFirstValue(context, kAxisIndex, "concat_dim", axis));
  return InferJoinedRange(context, kXIndex, axis);
}

ge::graphStatus InferRangeFromAxisAttribute(gert::InferShapeRangeContext* context) {
  return InferJoinedRange(context, kConcatDX, *FindAttribute<int64_t>(context, kConcatDAxisAttribute));
}

template <size_t kXIndex>
ge::graphStatus InferJoinedDtype(gert::InferDataTypeContext* context) {
  const gert::AnchorInstanceInfo* port = context->GetIrInputInstanceInfo(kXIndex);
  OPS_REQUIRE_PRESENT(context, port, "input x");
  const ge::DataType first = context->GetDynamicInputDataType(kXIndex, 0);
  for (size_t i = 1; i < port->GetInstanceNum(); ++i) {
    const ge::DataType dtype = context->GetDynamicInputDataType(kXIndex, i);
    OPS_REQUIRE(context, dtype == first, "x[0] is %s and x[%s] is %s, but all x must have one dtype", first,
                i, dtype);
  }
  return CopyDtype(context, kXIndex, "x", kY, "y");
}

}  // namespace

IMPL_OP_INFERSHAPE(Concat)
    .InferShape(InferShapeFromAxisInput<kConcatX, kConcatAxis>)
    .InferShapeRange(InferRangeFromAxisInput<kConcatX, kConcatAxis>)
    .InferDataType(InferJoinedDtype<kConcatX>)
    .InputsDataDependency({kConcatAxis});

IMPL_OP_INFERSHAPE(ConcatV2)
    .InferShape(InferShapeFromAxisInput<kConcatV2X, kConcatV2Axis>)
    .InferShapeRange(InferRangeFromAxisInput<kConcatV2X, kConcatV2Axis>)
    .InferDataType(InferJoinedDtype<kConcatV2X>)
    .InputsDataDependency({kConcatV2Axis});

IMPL_OP_INFERSHAPE(ConcatD)
    .InferShape(InferShapeFromAxisAttribute)
    .InferShapeRange(InferRangeFromAxisAttribute)
    .InferDataType(InferJoinedDtype<kConcatDX>);

}  // namespace ops::rules
