#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/windows.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kKsize = 0;
constexpr size_t kStrides = 1;
constexpr size_t kPaddingMode = 2;
constexpr size_t kPads = 3;
constexpr size_t kDataFormat = 4;
constexpr size_t kGlobalPooling = 5;
constexpr size_t kCeilMode = 6;
constexpr size_t kY = 0;

/// The window along one axis.
struct Window {
  int64_t kernel;
  int64_t stride;
  int64_t before = 0;
  int64_t after = 0;
  bool rounds_up = false;

  Wide Count(int64_t size) const {
    const Wide slack = Wide{size} + before + after - kernel;
    if (!rounds_up) return CountWindows(slack, stride);
    // Rounding up adds no window that starts past the input.
    const Wide count = CountWindows(slack + stride - 1, stride);
    return (count - 1) * stride >= Wide{size} + before ? count - 1 : count;
  }
};

/// pads and ceil_mode apply to the mode CALCULATED alone. `i` is 0 for the height and 1 for the width.
[[gnu::always_inline]] inline ge::graphStatus ReadMargins(const gert::ExtendedKernelContext* context,
                                                          size_t i, Window& window) {
  const List pads(context, kPads, "pads");
  OPS_TRY(CheckList(context, pads, 2 * kImageSpatialRank, 0));
  window.before = pads[2 * i];
  window.after = pads[(2 * i) + 1];
  OPS_REQUIRE(context, window.before < window.kernel && window.after < window.kernel,
              "%s must be below the window's size, %s: padding alone has no maximum", pads, window.kernel);
  return ReadAttribute(context, kCeilMode, "ceil_mode", window.rounds_up);
}

ge::graphStatus PoolLocally(const gert::InferShapeContext* context, Input x, const Layout& layout,
                            gert::Shape& y) {
  const List ksize(context, kKsize, "ksize");
  OPS_TRY(CheckPerAxis(context, ksize, layout));
  const List strides(context, kStrides, "strides");
  OPS_TRY(CheckPerAxis(context, strides, layout));
  const char* mode = FindAttribute<char>(context, kPaddingMode);
  OPS_REQUIRE_PRESENT(context, mode, "attribute padding_mode");
  const bool is_calculated = Equals(mode, "CALCULATED");
  const bool is_same = Equals(mode, "SAME");
  OPS_REQUIRE(context, is_calculated || is_same || Equals(mode, "VALID"),
              "padding_mode is \"%s\", but must be CALCULATED, SAME or VALID", mode);

  for (size_t i = 0; i < kImageSpatialRank; ++i) {
    const size_t axis = layout.spatial[i];
    const int64_t size = x.DimOrUnknown(axis);
    if (is_same) {
      y[axis] = CountSameWindows(size, strides[axis]);
      continue;
    }
    Window window{ksize[axis], strides[axis]};
    if (is_calculated) OPS_TRY(ReadMargins(context, i, window));
    OPS_REQUIRE(context, SetBetween(y[axis], window.Count(Least(size)), window.Count(Most(size))),
                "%s and %s give axis %s of %s a size below 0 or past int64", ksize, strides, axis, x);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferMaxPoolShape(gert::InferShapeContext* context) {
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadImage(context, x));
  const char* format = FindAttribute<char>(context, kDataFormat);
  OPS_REQUIRE_PRESENT(context, format, "attribute data_format");
  const bool is_nchw = Equals(format, "NCHW");
  OPS_REQUIRE(context, is_nchw || Equals(format, "NHWC"), "data_format is \"%s\", but must be NCHW or NHWC",
              format);
  const Layout& layout = is_nchw ? kNchw : kNhwc;
  bool is_global = false;
  OPS_TRY(ReadAttribute(context, kGlobalPooling, "global_pooling", is_global));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");

  y->SetDimNum(kImageRank);
  (*y)[layout.batch] = x.DimOrUnknown(layout.batch);
  (*y)[layout.channel] = x.DimOrUnknown(layout.channel);
  for (const size_t axis : layout.spatial) (*y)[axis] = 1;
  if (!is_global) OPS_TRY(PoolLocally(context, x, layout, *y));
  for (const size_t axis : layout.spatial) {
    OPS_REQUIRE(context, x.DimOrUnknown(axis) != 0 || (*y)[axis] == 0,
                "dim %s of %s is 0, and an empty window has no maximum", axis, x);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferMaxPoolRange(gert::InferShapeRangeContext* context) {
  const Layout& layout = Equals(FindAttribute<char>(context, kDataFormat), "NCHW") ? kNchw : kNhwc;
  Box y(context->GetInputShapeRange(kX));
  for (size_t i = 0; i < kImageSpatialRank; ++i) {
    const size_t axis = layout.spatial[i];
    if (*FindAttribute<bool>(context, kGlobalPooling)) {
      y[axis] = Exactly(1);
      continue;
    }
    const char* mode = FindAttribute<char>(context, kPaddingMode);
    Window window{List(context, kKsize, "ksize")[axis], List(context, kStrides, "strides")[axis]};
    if (Equals(mode, "CALCULATED")) OPS_TRY(ReadMargins(context, i, window));
    y[axis] = Map(y[axis], [&](int64_t size) {
      return Equals(mode, "SAME") ? CountSameWindows(size, window.stride) : window.Count(size);
    });
  }
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(MaxPoolV3)
    .InferShape(InferMaxPoolShape)
    .InferShapeRange(InferMaxPoolRange)
    .InferDataType(InferDtypeOfX);

}  // namespace ops::rules
