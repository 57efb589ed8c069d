#include <algorithm>

#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/windows.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kFilter = 1;
constexpr size_t kBias = 2;
constexpr size_t kStrides = 0;
constexpr size_t kPads = 1;
constexpr size_t kDilations = 2;
constexpr size_t kGroups = 3;
constexpr size_t kPadMode = 6;
constexpr size_t kY = 0;

enum class Padding { kSpecific, kValid, kSame };

struct Convolution {
  Input x;
  Input filter;
  List strides;
  List pads;
  List dilations;
  const Layout* x_layout = nullptr;
  const Layout* filter_layout = nullptr;
  Padding padding = Padding::kSpecific;
};

/// The filter along the height or the width, unless the padding is SAME.
struct Window {
  Wide margins;
  Wide dilation;

  /// By how much the padded size exceeds the span of the filter.
  Wide Slack(int64_t size, Wide taps) const { return size + margins - (dilation * (taps - 1)) - 1; }
};

/// The tensors' own formats give the layouts. The attribute data_format is reserved.
[[gnu::always_inline]] inline ge::graphStatus ReadLayouts(const gert::ExtendedKernelContext* context,
                                                          Convolution& conv) {
  const gert::CompileTimeTensorDesc* x = context->GetInputDesc(kX);
  const gert::CompileTimeTensorDesc* filter = context->GetInputDesc(kFilter);
  OPS_REQUIRE(context, x != nullptr && filter != nullptr, "the format of %s or %s is missing", conv.x,
              conv.filter);
  const ge::Format x_format = x->GetOriginFormat();
  OPS_REQUIRE(context, x_format == ge::FORMAT_NCHW || x_format == ge::FORMAT_NHWC,
              "%s has format %s, but must be NCHW or NHWC", conv.x, x_format);
  const ge::Format filter_format = filter->GetOriginFormat();
  OPS_REQUIRE(context, filter_format == ge::FORMAT_NCHW || filter_format == ge::FORMAT_HWCN,
              "%s has format %s, but must be NCHW or HWCN", conv.filter, filter_format);
  conv.x_layout = x_format == ge::FORMAT_NCHW ? &kNchw : &kNhwc;
  conv.filter_layout = filter_format == ge::FORMAT_NCHW ? &kNchw : &kHwcn;
  return ge::GRAPH_SUCCESS;
}

[[gnu::always_inline]] inline ge::graphStatus ReadPadding(const gert::ExtendedKernelContext* context,
                                                          Convolution& conv) {
  const char* mode = FindAttribute<char>(context, kPadMode);
  OPS_REQUIRE_PRESENT(context, mode, "attribute pad_mode");
  if (Equals(mode, "SPECIFIC")) return CheckList(context, conv.pads, 2 * kImageSpatialRank, 0);
  conv.padding = Equals(mode, "VALID") ? Padding::kValid : Padding::kSame;
  OPS_REQUIRE(context,
              conv.padding == Padding::kValid || Equals(mode, "SAME") || Equals(mode, "SAME_UPPER") ||
                  Equals(mode, "SAME_LOWER"),
              "pad_mode is \"%s\", but must be SPECIFIC, VALID, SAME, SAME_UPPER or SAME_LOWER", mode);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferChannels(const gert::InferShapeContext* context, const Convolution& conv,
                              int64_t& channels) {
  int64_t groups = 0;
  OPS_TRY(ReadAttribute(context, kGroups, "groups", groups));
  OPS_REQUIRE(context, groups >= 1, "groups is %s, but must be at least 1", groups);
  int64_t per_group = conv.x.DimOrUnknown(conv.x_layout->channel);
  OPS_REQUIRE(
      context,
      Divide(per_group, groups) && Unify(per_group, conv.filter.DimOrUnknown(conv.filter_layout->channel)) &&
          per_group <= kMaxDim / groups,
      "the channels of %s must be groups, %s, times the input channels of %s", conv.x, groups, conv.filter);

  channels = conv.filter.DimOrUnknown(conv.filter_layout->batch);
  const Input bias("bias", context->GetOptionalInputShape(kBias));
  OPS_REQUIRE(context, !bias.IsPresent() || (bias.MayHaveRank(1) && Unify(channels, bias.DimOrUnknown(0))),
              "%s must be a vector with one value for each output channel of %s", bias, conv.filter);
  OPS_REQUIRE(context, Least(channels) % groups == 0,
              "the %s output channels of %s must be a multiple of groups, %s", channels, conv.filter, groups);
  return ge::GRAPH_SUCCESS;
}

/// `i` is 0 for the height and 1 for the width.
[[gnu::always_inline]] inline Window WindowOf(const Convolution& conv, size_t i) {
  return {conv.padding == Padding::kValid ? 0 : Wide{conv.pads[2 * i]} + conv.pads[(2 * i) + 1],
          conv.dilations[conv.x_layout->spatial[i]]};
}

ge::graphStatus InferSpatialDim(Log log, const Convolution& conv, size_t i, int64_t& dim) {
  const size_t axis = conv.x_layout->spatial[i];
  const int64_t size = conv.x.DimOrUnknown(axis);
  const int64_t kernel = conv.filter.DimOrUnknown(conv.filter_layout->spatial[i]);
  const int64_t stride = conv.strides[axis];
  OPS_REQUIRE(log, kernel != 0, "%s must have a height and a width of at least 1", conv.filter);
  if (conv.padding == Padding::kSame) {
    dim = CountSameWindows(size, stride);
    return ge::GRAPH_SUCCESS;
  }

  const Window window = WindowOf(conv, i);
  const Wide most_slack = window.Slack(Most(size), std::max<int64_t>(kernel, 1));
  OPS_REQUIRE(log, most_slack + stride >= 0,
              "%s with %s overhangs axis %s of %s and its padding by more than a stride", conv.filter,
              conv.dilations, axis, conv.x);
  // An unknown kernel is at most as long as that allows.
  const Wide most_taps =
      kernel == kUnknownDim ? std::min<Wide>(((most_slack + stride) / window.dilation) + 1, kMaxDim) : kernel;
  OPS_REQUIRE(log,
              SetBetween(dim, CountWindows(window.Slack(Least(size), most_taps), stride),
                         CountWindows(most_slack, stride)),
              "%s takes axis %s of %s past int64", conv.pads, axis, conv.x);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferConvShape(gert::InferShapeContext* context) {
  Convolution conv{{"x", context->GetInputShape(kX)},
                   {"filter", context->GetInputShape(kFilter)},
                   {context, kStrides, "strides"},
                   {context, kPads, "pads"},
                   {context, kDilations, "dilations"}};
  OPS_TRY(ReadImage(context, conv.x));
  OPS_TRY(ReadImage(context, conv.filter));
  OPS_TRY(ReadLayouts(context, conv));
  OPS_TRY(ReadPadding(context, conv));
  const Layout& layout = *conv.x_layout;
  OPS_TRY(CheckPerAxis(context, conv.strides, layout));
  OPS_TRY(CheckPerAxis(context, conv.dilations, layout));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");

  y->SetDimNum(kImageRank);
  (*y)[layout.batch] = conv.x.DimOrUnknown(layout.batch);
  OPS_TRY(InferChannels(context, conv, (*y)[layout.channel]));
  for (size_t i = 0; i < kImageSpatialRank; ++i)
    OPS_TRY(InferSpatialDim(context, conv, i, (*y)[layout.spatial[i]]));
  return ge::GRAPH_SUCCESS;
}

Interval SpatialRange(const Convolution& conv, size_t i, Interval sizes, Interval kernel) {
  const int64_t stride = conv.strides[conv.x_layout->spatial[i]];
  if (conv.padding == Padding::kSame) {
    return Map(sizes, [stride](int64_t size) { return CountSameWindows(size, stride); });
  }
  const Window window = WindowOf(conv, i);
  const auto counts = [&](int64_t taps) {
    return Map(sizes, [&](int64_t size) { return CountWindows(window.Slack(size, taps), stride); });
  };
  // The longest kernel gives the fewest windows.
  return {counts(kernel.most).least, counts(std::max<int64_t>(kernel.least, 1)).most};
}

ge::graphStatus InferConvRange(gert::InferShapeRangeContext* context) {
  const gert::Range<gert::Shape>* x_range = context->GetInputShapeRange(kX);
  const gert::Range<gert::Shape>* filter_range = context->GetInputShapeRange(kFilter);
  Convolution conv{{"x", x_range->GetMax()},
                   {"filter", filter_range->GetMax()},
                   {context, kStrides, "strides"},
                   {context, kPads, "pads"},
                   {context, kDilations, "dilations"}};
  OPS_TRY(ReadLayouts(context, conv));
  OPS_TRY(ReadPadding(context, conv));
  const Layout& layout = *conv.x_layout;
  const Box filter(filter_range);

  Box y(x_range);
  y[layout.channel] = filter[conv.filter_layout->batch];
  Match(y, layout.channel, Box(context->GetOptionalInputShapeRange(kBias)));
  const int64_t groups = *FindAttribute<int64_t>(context, kGroups);
  y[layout.channel] = PartOf(y[layout.channel], groups) * Exactly(groups);
  for (size_t i = 0; i < kImageSpatialRank; ++i) {
    Interval& dim = y[layout.spatial[i]];
    dim = SpatialRange(conv, i, dim, filter[conv.filter_layout->spatial[i]]);
  }
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(Conv2DV2)
    .InferShape(InferConvShape)
    .InferShapeRange(InferConvRange)
    .InferDataType(InferDtypeOfX);

}  // namespace ops::rules
