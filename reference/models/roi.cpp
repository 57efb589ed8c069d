// Pooling regions of interest to a fixed size, and its gradients.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::roi {
namespace {

constexpr std::int64_t kUprightFields = 5;
constexpr std::int64_t kRotatedFields = 6;

constexpr Clause kRegions =
    semantic("C4", "rois is a matrix with an image's index and a box for each region");
constexpr Clause kPerRegion = semantic("C5", "Each input that describes the regions has the shape for them");
constexpr Clause kOneDType = device("L3", "The floating-point inputs have one dtype");
constexpr Clause kSampling =
    device("L4", "The scales are positive, and the sampling attributes are in range");
constexpr Clause kFeatureShape = semantic("C6", "The attribute that gives the features' shape has 4 sizes");

void limit_sampling(Call& call, Name samples) {
  // The square of a larger number would not fit in int32.
  constexpr std::int64_t kMostSamples = 46'340;
  call.require("L4", is_positive_float(call.real("spatial_scale")),
               Dim(call.integer(samples)).within(0, kMostSamples));
}

Dims pooled_sizes(Call& call, Dims sizes) {
  limit_dims(call, require_sizes(call, "C2", sizes, 2));
  return sizes;
}

Dims pooled_sizes(Call& call, Name height, Name width) {
  return pooled_sizes(call, {call.integer(height), call.integer(width)});
}

Dim count_regions(Call& call) {
  const Operand& rois = call.input("rois");
  expect_plain(call, rois);
  insist(call, "C4", rois.rank() == 2);
  call.require("C4", rois[1] == kUprightFields);
  limit_dims(call, rois);
  return rois[0];
}

/// [regions, channels, height, width]
Dims pooled_shape(Call& call, const Operand& features, Dims sizes) {
  read_image(call, features, 2, Formats::plain);
  return Dims{count_regions(call), features[1]} + sizes;
}

void require_pooled(Call& call, const Operand& input, Dims shape) {
  read_layout(call, input, 2, Formats::plain);
  require_shape(call, "C5", input, shape);
}

void limit_alignment(Call& call) {
  limit_sampling(call, "sample_num");
  call.require("L4", is_among(call.integer("roi_end_mode"), {0, 1, 2, 3}));
  expect_plain(call, call.input("rois_n"));
}

void align(Call& call) {
  const Dims shape =
      pooled_shape(call, call.input("features"), pooled_sizes(call, "pooled_height", "pooled_width"));
  if (call.input("rois_n").present()) require_shape(call, "C5", call.input("rois_n"), shape.before(1));
  limit_alignment(call);
  call.require("L4", is_one_of(call.text("pool_mode"), {"avg", "max"}));
  call.output("y", shape, one_dtype(call, "L3", {"features", "rois"}));
}

Dims feature_shape(Call& call, Name attribute) {
  const Dims shape = require_sizes(call, "C6", call.integers(attribute), 4, 0);
  limit_dims(call, shape);
  return shape;
}

void align_gradient(Call& call) {
  const Operand& ydiff = call.input("ydiff");
  const Dims shape = feature_shape(call, "xdiff_shape");
  const Dims sizes = pooled_sizes(call, "pooled_height", "pooled_width");
  require_pooled(call, ydiff, Dims{count_regions(call), shape[1]} + sizes);
  limit_alignment(call);
  call.require("L5", !call.input("rois_n").present());
  call.output("xdiff", shape, ydiff.dtype());
}

/// Some chips take NCHW with a row for each region, and others NHWC with a column for each. A rule cannot
/// see the chip, so the output is left open.
void align_rotated(Call& call) {
  const Operand& x = call.input("x");
  const Operand& rois = call.input("rois");
  insist(call, "C1", x.rank() == 4);
  pooled_sizes(call, "pooled_h", "pooled_w");
  insist(call, "C4", rois.rank() == 2);
  call.require("C4", either(rois[0] == kRotatedFields, rois[1] == kRotatedFields));
  expect_plain(call, x);
  expect_plain(call, rois);
  limit_dims(call, x);
  limit_sampling(call, "sampling_ratio");
  call.require("L5", rois.all_within(kRotatedFields, kRotatedFields));
}

void align_rotated_gradient(Call& call) {
  constexpr std::int64_t kLargestPooled = 1024;
  const Operand& gradient = call.input("x_grad");
  const Operand& rois = call.input("rois");
  if (gradient.format() != Format::nd && gradient.format() != Format::nhwc) call.unspecified();
  expect_plain(call, gradient);
  expect_plain(call, rois);
  const Dims shape = feature_shape(call, "y_grad_shape");
  const Dims per_region = pooled_sizes(call, "pooled_h", "pooled_w") + shape.from(3);
  insist(call, "C4", rois.rank() == 2);
  call.require("C4", rois[0] == kRotatedFields);
  require_shape(call, "C5", gradient, Dims{rois[1]} + per_region);
  limit_dims(call, rois);
  limit_sampling(call, "sampling_ratio");
  call.require("L5", per_region.all_within(0, kLargestPooled));
  call.output("y_grad", shape, gradient.dtype());
}

Dims max_pooled_shape(Call& call) {
  constexpr std::int64_t kMostRows = 1024;
  constexpr std::int64_t kChannelBlock = 16;
  const Operand& x = call.input("x");
  const Dims shape = pooled_shape(call, x, pooled_sizes(call, "pooled_h", "pooled_w"));
  call.require("C6", x[1] == call.integer("pool_channel"));
  call.require("L4", is_positive_float(call.real("spatial_scale_h")),
               is_positive_float(call.real("spatial_scale_w")));
  call.require("L5", x[0] <= kMostRows, shape[0] <= kMostRows, x[1].multiple_of(kChannelBlock));
  // The documents give it no shape, and disagree on what it counts.
  call.require("L6", !call.input("roi_actual_num").present());
  return shape;
}

void max_pool(Call& call) {
  const Dims shape = max_pooled_shape(call);
  call.output("y", shape, one_dtype(call, "L3", {"x", "rois"}));
  call.output("argmax", shape, DType::int32);
}

void max_pool_gradient(Call& call) {
  const Dims shape = max_pooled_shape(call);
  require_pooled(call, call.input("grad"), shape);
  require_pooled(call, call.input("argmax"), shape);
  call.output("y", call.input("x"), one_dtype(call, "L3", {"grad", "x", "rois"}));
}

Dims deformed_shape(Call& call) {
  constexpr std::int64_t kMostFeatures = 500'000'000;
  constexpr std::int64_t kMostPooled = 200'000'000;
  const Operand& x = call.input("x");
  const Dims shape = pooled_shape(call, x, pooled_sizes(call, call.integers("output_size")));
  limit_sampling(call, "sampling_ratio");
  call.require("L4", std::isfinite(static_cast<float>(call.real("gamma"))));
  call.require("L5", x.product() <= kMostFeatures, shape.product() <= kMostPooled);
  const Operand& offset = call.input("offset");
  if (!offset.present()) return shape;
  // The gradient takes an empty offset for none, and the forward operator's documents are silent on one.
  const Dims expected = shape.with(1, 2);
  if (offset.rank().known() && !(offset == expected).possible() && !offset.all_positive().certain()) {
    call.unspecified();
  }
  require_pooled(call, offset, expected);
  return shape;
}

void deformable(Call& call) {
  call.output("y", deformed_shape(call), one_dtype(call, "L3", {"x", "rois", "offset"}));
}

void deformable_gradients(Call& call) {
  const Operand& x = call.input("x");
  const Operand& offset = call.input("offset");
  require_pooled(call, call.input("grad"), deformed_shape(call));
  call.output("grad_x", x, x.dtype());
  call.output("grad_offset", offset.present() ? Dims(offset) : Dims{0}, x.dtype());
}

constexpr Clause kDims = device("L2", "Each dim and each size is from 1 to 2^20");
constexpr Clause kPoolChannel = semantic("C6", "pool_channel is the number of channels");
constexpr Clause kSmallBatches =
    device("L5", "There are at most 1,024 images and 1,024 regions, and the channels are a multiple of 16");
constexpr Clause kNoActualNumber = device("L6", "roi_actual_num is absent");
constexpr Clause kElements =
    device("L5", "x has at most 500 million elements, and the pooled tensor 200 million");

/// Source: ops-cv's proto and README of ROIAlign; torchvision.ops.roi_align.
const Family kAlign{
    .operators = {"ROIAlign(features: {float16 float32}, rois: {float16 float32}, rois_n: optional {int32}, "
                  "spatial_scale: float, pooled_height: int, pooled_width: int, sample_num: int = 2, "
                  R"(roi_end_mode: int = 1, pool_mode: string = "avg") -> y)"},
    .constraints = {kImageRank, kSizes, kHasPixels, kRegions, kPerRegion, kFormats, kKernelImage, kOneDType,
                    kSampling},
    .rule = align,
    .examples =
        {"(features=float32[2,3,8,9], rois=float32[4,5], spatial_scale=0.5, pooled_height=6, pooled_width=7)",
         "(features=float16[1,16,8,9], rois=float16[3,5], rois_n=int32[3], spatial_scale=1.0, "
         R"(pooled_height=2, pooled_width=4, sample_num=0, roi_end_mode=2, pool_mode="max"))"},
};

/// Source: ops-cv's proto and README of ROIAlignGrad; autograd of roi_align.
const Family kAlignGradient{
    .operators =
        {"ROIAlignGrad(ydiff: {float32}, rois: {float32}, rois_n: optional {int32}, xdiff_shape: [int], "
         "pooled_width: int, pooled_height: int, spatial_scale: float, sample_num: int = 2, "
         "roi_end_mode: int = 1) -> xdiff"},
    .constraints = {kSizes, kRegions, kPerRegion, kFeatureShape, kFormats, kDims, kSampling,
                    device("L5", "rois_n, which is reserved, is absent")},
    .rule = align_gradient,
    .examples = {"(ydiff=float32[4,3,6,7], rois=float32[4,5], xdiff_shape=[2,3,8,9], pooled_width=7, "
                 "pooled_height=6, spatial_scale=0.5)"},
};

/// Source: ops-cv's proto and README of RoiAlignRotated.
const Family kAlignRotated{
    .operators = {"RoiAlignRotated(x: {float32}, rois: {float32}, pooled_h: int, pooled_w: int, "
                  "spatial_scale: float, sampling_ratio: int = 0, aligned: bool = true, "
                  "clockwise: bool = false) -> y"},
    .constraints = {kImageRank, kSizes, kRegions, kFormats, kDims, kSampling,
                    device("L5", "rois is [6,6], the one shape that suits every chip")},
    .rule = align_rotated,
    .examples = {"(x=float32[2,3,8,9], rois=float32[6,6], pooled_h=4, pooled_w=7, spatial_scale=0.5)"},
};

/// Source: ops-cv's proto and README of RoiAlignRotatedGrad, which is NHWC on every chip.
const Family kAlignRotatedGradient{
    .operators =
        {"RoiAlignRotatedGrad(x_grad: {float32}, rois: {float32}, y_grad_shape: [int], pooled_h: int, "
         "pooled_w: int, spatial_scale: float, sampling_ratio: int = 0, aligned: bool = true, "
         "clockwise: bool = false) -> y_grad"},
    .constraints = {kSizes, kRegions, kPerRegion, kFeatureShape, kFormats, kDims, kSampling,
                    device("L5", "The channels and the pooled sizes are at most 1,024")},
    .rule = align_rotated_gradient,
    .examples =
        {"(x_grad=float32[4,5,7,3], rois=float32[6,4], y_grad_shape=[2,8,9,3], pooled_h=5, pooled_w=7, "
         "spatial_scale=0.5, sampling_ratio=2, aligned=true, clockwise=false)"},
};

/// Source: ops-cv's proto and README of RoiPoolingWithArgMax; torchvision's roi_pool.
const Family kMaxPool{
    .operators = {"RoiPoolingWithArgMax(x: {float16 float32}, rois: {float16 float32}, "
                  "roi_actual_num: optional {int32}, pooled_h: int, pooled_w: int, spatial_scale_h: float, "
                  "spatial_scale_w: float, pool_channel: int) -> y, argmax"},
    .constraints = {kImageRank, kSizes, kHasPixels, kRegions, kPoolChannel, kFormats, kKernelImage, kOneDType,
                    kSampling, kSmallBatches, kNoActualNumber},
    .rule = max_pool,
    .examples = {"(x=float16[2,16,8,9], rois=float16[4,5], pooled_h=3, pooled_w=7, spatial_scale_h=0.5, "
                 "spatial_scale_w=0.25, pool_channel=16)"},
};

/// Source: ops-cv's README of RoiPoolingGradWithArgMax; autograd of roi_pool.
const Family kMaxPoolGradient{
    .operators =
        {"RoiPoolingGradWithArgMax(grad: {float16 float32}, x: {float16 float32}, "
         "rois: {float16 float32}, roi_actual_num: optional {int32}, argmax: {int32}, pooled_h: int, "
         "pooled_w: int, spatial_scale_h: float, spatial_scale_w: float, pool_channel: int) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kRegions, kPerRegion, kPoolChannel, kFormats,
                    kKernelImage, kOneDType, kSampling, kSmallBatches, kNoActualNumber},
    .rule = max_pool_gradient,
    .examples = {"(grad=float32[4,16,3,7], x=float32[2,16,8,9], rois=float32[4,5], argmax=int32[4,16,3,7], "
                 "pooled_h=3, pooled_w=7, spatial_scale_h=0.5, spatial_scale_w=0.25, pool_channel=16)"},
};

/// Source: ops-cv's proto and README of DeformableRoiPool. Without an offset it is roi_align.
const Family kDeformable{
    .operators = {"DeformableRoiPool(x: {float16 float32}, rois: {float16 float32}, "
                  "offset: optional {float16 float32}, spatial_scale: float = 1.0, output_size: [int], "
                  "sampling_ratio: int = 0, gamma: float = 0.1) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kRegions, kPerRegion, kFormats, kKernelImage, kOneDType,
                    kSampling, kElements},
    .rule = deformable,
    .examples =
        {"(x=float32[1,3,8,9], rois=float32[4,5], offset=float32[4,2,6,7], output_size=[6,7])",
         "(x=float16[2,4,8,9], rois=float16[3,5], output_size=[6,7], spatial_scale=0.5, sampling_ratio=2)"},
};

/// Source: ops-cv's proto and README of DeformableRoiPoolGrad.
const Family kDeformableGradients{
    .operators = {"DeformableRoiPoolGrad(grad: {float32}, x: {float32}, rois: {float32}, "
                  "offset: optional {float32}, output_size: [int], spatial_scale: float = 1.0, "
                  "sampling_ratio: int = 0, gamma: float = 0.1) -> grad_x, grad_offset"},
    .constraints = {kImageRank, kSizes, kHasPixels, kRegions, kPerRegion, kFormats, kKernelImage, kSampling,
                    kElements},
    .rule = deformable_gradients,
    .examples = {"(grad=float32[4,3,6,7], x=float32[1,3,8,9], rois=float32[4,5], offset=float32[4,2,6,7], "
                 "output_size=[6,7])",
                 "(grad=float32[3,4,6,7], x=float32[2,4,8,9], rois=float32[3,5], output_size=[6,7])"},
};

}  // namespace
}  // namespace infercheck::reference::vision::roi
