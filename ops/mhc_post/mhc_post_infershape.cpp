#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

// With L the leading dims: x and y are [L..., n, D], h_res is [L..., n, n], h_out is [L..., D] and h_post is
// [L..., n].
namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kHRes = 1;
constexpr size_t kHOut = 2;
constexpr size_t kHPost = 3;
constexpr size_t kY = 0;

/// Requires `input` to be [L...] followed by the dims of y on the axes `trailing`, and refines y by it.
template <typename... Axes>
[[gnu::always_inline]] inline bool Matches(Input input, gert::Shape& y, size_t leading, Axes... trailing) {
  bool fits = input.Rank() == leading + sizeof...(trailing);
  size_t axis = 0;
  for (; fits && axis < leading; ++axis) fits = Unify(y[axis], input[axis]);
  fits = fits && (Unify(y[trailing], input[axis++]) && ...);
  return __builtin_expect(fits, 1) || !input.HasRank();
}

/// y comes in as x's shape, with `rank` dims.
[[gnu::always_inline]] inline ge::graphStatus Refine(size_t rank, Log log, Input h_res, Input h_out,
                                                     Input h_post, gert::Shape& y) {
  const size_t leading = rank - 2;
  const size_t n = leading;
  const size_t d = leading + 1;
  OPS_REQUIRE(log, !h_res.IsPresent() || Matches(h_res, y, leading, n, n),
              "%s must be [L..., n, n], where [L..., n, D] is %s", h_res, &y);
  OPS_REQUIRE(log, Matches(h_out, y, leading, d), "%s must be [L..., D], where [L..., n, D] is %s", h_out,
              &y);
  OPS_REQUIRE(log, Matches(h_post, y, leading, n), "%s must be [L..., n], where [L..., n, D] is %s", h_post,
              &y);
  return ge::GRAPH_SUCCESS;
}

/// When x does not show the rank, any other input can fix it.
[[gnu::noinline]] ge::graphStatus MixUnranked(Log log, Input h_res, Input h_out, Input h_post,
                                              gert::Shape& y) {
  const bool by_h_res = h_res.IsPresent() && h_res.HasRank();
  const Input ranked = by_h_res ? h_res : (h_out.HasRank() ? h_out : h_post);
  if (!ranked.HasRank()) return ge::GRAPH_SUCCESS;
  const size_t rank = by_h_res ? ranked.Rank() : ranked.Rank() + 1;
  OPS_REQUIRE(log, rank >= 2 && rank <= kMaxRank, "%s needs x of rank %s, which is not from 2 to %s", ranked,
              rank, kMaxRank);
  SetDimsUnknown(y, rank);
  return Refine(rank, log, h_res, h_out, h_post, y);
}

[[gnu::always_inline]] inline ge::graphStatus Mix(size_t rank, Log log, Input x, Input h_res, Input h_out,
                                                  Input h_post, gert::Shape& y) {
  OPS_TRY(ReadDims(log, x, rank, y));
  if (rank >= 2) return Refine(rank, log, h_res, h_out, h_post, y);
  OPS_REQUIRE(log, !x.HasRank(), "%s must be [L..., n, D]", x);
  return MixUnranked(log, h_res, h_out, h_post, y);
}

ge::graphStatus InferMhcPostShape(gert::InferShapeContext* context) {
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  // By declared index: without h_res, the later inputs move down one place.
  const Input h_post("h_post", context->GetRequiredInputShape(kHPost));
  OPS_REQUIRE_PRESENT(context, h_post.Shape(), "input h_post");
  const Input h_out("h_out", context->GetRequiredInputShape(kHOut));
  OPS_REQUIRE_PRESENT(context, h_out.Shape(), "input h_out");
  const Input h_res("h_res", context->GetOptionalInputShape(kHRes));
  const Input x("x", context->GetInputShape(kX));
  OPS_REQUIRE_PRESENT(context, x.Shape(), "input x");
  return Unrolled<Mix, 4, 3>(x.Rank(), context, x, h_res, h_out, h_post, *y);
}

ge::graphStatus InferMhcPostRange(gert::InferShapeRangeContext* context) {
  Box y(context->GetInputShapeRange(kX));
  const size_t n = y.Rank() - 2;
  const Box h_res(context->GetOptionalInputShapeRange(kHRes));
  if (h_res.Rank() > 0) {
    // Either of its last two dims is n.
    Match(y, 0, h_res.Without(n));
    Match(y, 0, h_res.Without(n + 1));
  }
  Match(y, 0, Box(context->GetRequiredInputShapeRange(kHOut)).Replaced(n, n, Box(kAnySize)));
  Match(y, 0, Box(context->GetRequiredInputShapeRange(kHPost)));
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(MhcPost)
    .InferShape(InferMhcPostShape)
    .InferShapeRange(InferMhcPostRange)
    .InferDataType(InferDtypeOfX);

}  // namespace ops::rules
