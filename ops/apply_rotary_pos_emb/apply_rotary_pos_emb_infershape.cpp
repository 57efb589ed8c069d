#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

// The outputs have the indices of the inputs that they update in place.
constexpr size_t kQuery = 0;
constexpr size_t kKey = 1;
constexpr size_t kCos = 2;
constexpr size_t kSin = 3;
constexpr size_t kLayout = 0;
constexpr size_t kRotaryMode = 1;

constexpr int64_t kLayoutBsnd = 1;
constexpr int64_t kLayoutTnd = 4;

/// Into how many parts the mode splits the rotated width (a power of two), or 0 if there is no such mode.
int64_t CountParts(const char* mode) {
  if (__builtin_expect(Equals(mode, "half"), 1) || Equals(mode, "interleave")) return 2;
  return Equals(mode, "quarter") ? 4 : 0;
}

int64_t LastDim(Input input) { return input.DimOrUnknown(input.Rank() - 1); }

bool MayCover(const gert::Shape& shape, int64_t width) {
  const int64_t last = shape[shape.GetDimNum() - 1];
  return __builtin_expect(last >= width, 1) || last == kUnknownDim;
}

/// Copies query or key to its output, at the layout's rank.
[[gnu::always_inline]] inline ge::graphStatus ReadRotated(const gert::InferShapeContext* context, Input input,
                                                          int64_t layout, size_t rank, gert::Shape& output) {
  OPS_REQUIRE(context, input.IsPresent(), "input %s is missing", input.Name());
  if (__builtin_expect(input.Rank() == rank, 1)) return ReadDims(context, input, rank, output);
  OPS_REQUIRE(context, !input.HasRank(), "%s must have rank %s for layout %s", input, rank, layout);
  SetDimsUnknown(output, rank);
  return ge::GRAPH_SUCCESS;
}

/// Aligned from the right, each leading dim of cos or sin is 1 or that of both query and key, which never
/// grow. An unknown one may be 1, so it says nothing.
[[gnu::always_inline]] inline ge::graphStatus ApplyTable(const gert::InferShapeContext* context, Input table,
                                                         size_t rank, gert::Shape& query, gert::Shape& key) {
  OPS_REQUIRE(context, table.IsPresent(), "input %s is missing", table.Name());
  const size_t table_rank = table.Rank();
  OPS_REQUIRE(context, table_rank >= 1 && table_rank <= rank, "%s must have a rank from 1 to %s", table,
              rank);
  const size_t offset = rank - table_rank;
  for (size_t axis = 0; axis + 1 < table_rank; ++axis) {
    const int64_t dim = table[axis];
    OPS_REQUIRE(context, dim == 1 || (Unify(query[offset + axis], dim) && Unify(key[offset + axis], dim)),
                "dim %s of %s must be 1, or equal dim %s of both query %s and key %s", axis, table,
                offset + axis, &query, &key);
  }
  return ge::GRAPH_SUCCESS;
}

/// cos and sin end in one width, which splits evenly and fits in query and key. Rotation may be partial, so
/// the width only bounds their last dims and cannot fill them in.
[[gnu::always_inline]] inline ge::graphStatus CheckWidth(const gert::InferShapeContext* context,
                                                         const char* mode, Input cos, Input sin,
                                                         const gert::Shape& query, const gert::Shape& key) {
  const int64_t parts = CountParts(mode);
  OPS_REQUIRE(context, parts != 0, "rotary_mode is \"%s\", but must be half, interleave or quarter", mode);
  int64_t width = LastDim(cos);
  OPS_REQUIRE(context, width >= kUnknownDim && Unify(width, LastDim(sin)),
              "%s and %s must end in the same size", cos, sin);
  if (width == kUnknownDim) return ge::GRAPH_SUCCESS;

  OPS_REQUIRE(context, (width & (parts - 1)) == 0,
              "%s and %s must end in a multiple of %s for rotary_mode \"%s\"", cos, sin, parts, mode);
  OPS_REQUIRE(context, MayCover(query, width) && MayCover(key, width),
              "query %s and key %s must end in at least %s, the last dim of cos and sin", &query, &key,
              width);
  return ge::GRAPH_SUCCESS;
}

/// The layout fixes the rank. As a constant, it lets the loops over the axes unroll.
template <size_t kRank>
ge::graphStatus Rotate(gert::InferShapeContext* context, int64_t layout, const char* mode) {
  gert::Shape* query = context->GetOutputShape(kQuery);
  OPS_REQUIRE_PRESENT(context, query, "output query");
  OPS_TRY(ReadRotated(context, {"query", context->GetInputShape(kQuery)}, layout, kRank, *query));
  gert::Shape* key = context->GetOutputShape(kKey);
  OPS_REQUIRE_PRESENT(context, key, "output key");
  OPS_TRY(ReadRotated(context, {"key", context->GetInputShape(kKey)}, layout, kRank, *key));
  const Input cos("cos", context->GetInputShape(kCos));
  OPS_TRY(ApplyTable(context, cos, kRank, *query, *key));
  const Input sin("sin", context->GetInputShape(kSin));
  OPS_TRY(ApplyTable(context, sin, kRank, *query, *key));
  return CheckWidth(context, mode, cos, sin, *query, *key);
}

ge::graphStatus InferRotaryShape(gert::InferShapeContext* context) {
  const auto* layout_attribute = FindAttribute<int64_t>(context, kLayout);
  const char* mode = FindAttribute<char>(context, kRotaryMode);
  OPS_REQUIRE_PRESENT(context, layout_attribute, "attribute layout");
  OPS_REQUIRE_PRESENT(context, mode, "attribute rotary_mode");
  const int64_t layout = *layout_attribute;
  OPS_REQUIRE(context, layout >= kLayoutBsnd && layout <= kLayoutTnd,
              "layout is %s, but must be 1 (BSND), 2 (SBND), 3 (BNSD) or 4 (TND)", layout);

  return layout == kLayoutTnd ? Rotate<3>(context, layout, mode) : Rotate<4>(context, layout, mode);
}

ge::graphStatus InferRotaryRange(gert::InferShapeRangeContext* context) {
  Box query(context->GetInputShapeRange(kQuery));
  Box key(context->GetInputShapeRange(kKey));
  for (const size_t index : {kCos, kSin}) {
    Box table(context->GetInputShapeRange(index));
    table[table.Rank() - 1].most = kMaxDim;  // The width bounds the last dims from below only.
    MatchStretched(query, table);
    MatchStretched(key, table);
    // A dim that the table cannot stretch is that of both.
    for (size_t i = 2; i <= table.Rank(); ++i) {
      Interval& dim = query[query.Rank() - i];
      if (!table.FromEnd(i).Holds(1)) dim = key[key.Rank() - i] = Intersect(dim, key.FromEnd(i));
    }
  }
  OPS_TRY(SetRange(context, kQuery, "query", query));
  return SetRange(context, kKey, "key", key);
}

ge::graphStatus InferRotaryDtype(gert::InferDataTypeContext* context) {
  OPS_TRY(CopyDtype(context, kQuery, "query", kQuery, "query"));
  return CopyDtype(context, kKey, "key", kKey, "key");
}

}  // namespace

IMPL_OP_INFERSHAPE(ApplyRotaryPosEmb)
    .InferShape(InferRotaryShape)
    .InferShapeRange(InferRotaryRange)
    .InferDataType(InferRotaryDtype);

}  // namespace ops::rules
