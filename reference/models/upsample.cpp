// Resizing to sizes, or by scales, that attributes give, and its gradients. The channels come second.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::upsample {
namespace {

constexpr Clause kNoScales = device("L3", "No scale is set");
constexpr Clause kInputSize =
    semantic("C4", "input_size is the shape of an image with the batch and the channels of grad_output");
constexpr Clause kForwardSizes =
    semantic("C5", "grad_output has the spatial sizes that the forward operator gives");

/// Beside sizes, scales only move the samples; but some documents want the two to agree.
template <std::int64_t kSpatialRank, int kFirstScale>
void limit_scales(Call& call) {
  for (int axis = 0; axis < kSpatialRank; ++axis) call.require("L3", call.real(kFirstScale + axis) == 0);
}

/// Where output_size is optional, nothing says that the scales take its place.
Dims output_size(Call& call, std::int64_t spatial_rank) {
  const Dims sizes = call.integers("output_size");
  if (sizes.size() == 0) call.unspecified();
  limit_dims(call, require_sizes(call, "C2", sizes, spatial_rank));
  return sizes;
}

/// The scales are adjacent attributes, from the position `kFirstScale`.
template <std::int64_t kSpatialRank, int kFirstScale, Formats kDocumented = Formats::plain>
void to_size(Call& call) {
  const Operand& x = call.input(0);
  read_image(call, x, kSpatialRank, kDocumented);
  limit_scales<kSpatialRank, kFirstScale>(call);
  call.output(0, x.before(2) + output_size(call, kSpatialRank), x.dtype());
}

/// The README gives a signal an output too, but no output_size to suit it.
void nearest(Call& call) {
  if (call.input("x").rank() == 3) return call.unspecified();
  to_size<2, 1>(call);
}

/// floor(size * scale). The documents do not give the precision, so a case where it matters is unspecified.
Dim scaled(Call& call, Dim size, double scale) {
  constexpr double kLargestScale = 1 << 20;
  if (scale < 1 / kLargestScale || scale > kLargestScale) {
    call.unspecified();
    return size;
  }
  const auto narrow = static_cast<float>(scale);
  if (const std::optional<std::int64_t> known = size.known()) {
    const auto wide = static_cast<double>(*known);
    const double product = std::floor(wide * narrow);
    const bool agreed =
        product == std::floor(wide * scale) && product == std::floor(static_cast<float>(*known) * narrow);
    if (!agreed || product > INT32_MAX) call.unspecified();
  }
  // Any float32 in the range is a whole number of these steps.
  constexpr std::int64_t kSteps = std::int64_t{1} << 43;
  const double steps = static_cast<double>(narrow) * kSteps;
  if (narrow == std::floor(narrow)) return size * static_cast<std::int64_t>(narrow);
  return size * static_cast<std::int64_t>(steps) / kSteps;
}

Dims scaled_volume(Call& call, Dims sizes) {
  const std::span<const double> scales = floats_of(call, "scales");
  const bool usable =
      scales.size() == 3 && std::ranges::all_of(scales, [](double scale) { return scale > 0; });
  insist(call, "C2", usable);
  if (!usable) return sizes;
  const Dims result{scaled(call, sizes[0], scales[0]), scaled(call, sizes[1], scales[1]),
                    scaled(call, sizes[2], scales[2])};
  call.require("C2", result.all_positive());
  limit_dims(call, result);
  return result;
}

void to_size_or_by_scales(Call& call) {
  const Operand& x = call.input("x");
  read_image(call, x, 3, Formats::named);
  const bool sized = call.integers("output_size").size() > 0;
  insist(call, "C4", sized == floats_of(call, "scales").empty());
  call.output("y", x.before(2) + (sized ? output_size(call, 3) : scaled_volume(call, x.from(2))), x.dtype());
}

/// Writes the output, and gives its spatial sizes.
Dims write_input_size(Call& call, std::int64_t spatial_rank, Formats formats) {
  const Operand& gradient = call.input("grad_output");
  const Layout layout = read_image(call, gradient, spatial_rank, formats);
  const Dims shape = require_sizes(call, "C4", call.integers("input_size"), layout.rank(), 0);
  call.require("C3", layout.spatial(shape).all_positive());
  call.require("C4", same_batch_and_channels(gradient, shape, layout));
  limit_dims(call, shape);
  call.output(0, shape, gradient.dtype());
  return layout.spatial(shape);
}

template <std::int64_t kSpatialRank, int kFirstScale>
void from_size(Call& call) {
  write_input_size(call, kSpatialRank, Formats::plain);
  limit_scales<kSpatialRank, kFirstScale>(call);
  call.require("C5", call.input("grad_output").from(2) == output_size(call, kSpatialRank));
}

/// The protos forbid both attributes at once and the READMEs' formulas use both, so that is only a limit.
/// The one that is not used has `kUnusedLength` zeros by default.
template <std::int64_t kUnusedLength>
void from_size_or_scales(Call& call) {
  const Dims original = write_input_size(call, 3, Formats::named);
  const Dims sizes = call.integers("output_size");
  const std::span<const double> scales = floats_of(call, "scales");
  const bool sized = !sizes.all_within(0, 0).certain();
  insist(call, "C2", sized || !all_zero(scales));
  call.require(
      "L3", sized ? all_zero(scales) && std::ssize(scales) == kUnusedLength : sizes.size() == kUnusedLength);
  const Dims expected = sized ? output_size(call, 3) : scaled_volume(call, original);
  call.require("C5", call.input("grad_output").from(2) == expected);
}

constexpr Clause kSizesOrScales =
    semantic("C2", "output_size or scales gives a positive size to each spatial axis");
constexpr Clause kOneOfTheTwo = device("L3", "One of output_size and scales has its default");

/// Source: ops-cv's READMEs of these; torch.nn.functional.interpolate.
const Family kPlanar{
    .operators = {"UpsampleBicubic2d(input: {float16 float32 bfloat16}, output_size: [int], "
                  "align_corners: bool = false, scales_h: float = 0.0, scales_w: float = 0.0) -> output",
                  "UpsampleBicubic2dAA(x: {float16 float32 bfloat16}, output_size: [int], "
                  "align_corners: bool = false, scales_h: float = 0.0, scales_w: float = 0.0) -> y",
                  "UpsampleBilinear2dAA(input: {float16 float32 bfloat16}, output_size: [int], "
                  "align_corners: bool = false, scales_h: float = 0.0, scales_w: float = 0.0) -> output"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kNoScales},
    .rule = to_size<2, 2>,
    .examples = {"($0=float32[2,3,4,5], output_size=[8,15])",
                 "($0=float16[1,3,6,5], output_size=[4,7], align_corners=true)"},
};

/// Source: ops-cv's README of UpsampleNearest; interpolate.
const Family kNearest{
    .operators = {"UpsampleNearest(x: {float16 float32 bfloat16 uint8}, output_size: [int], "
                  "scales_h: float = 0.0, scales_w: float = 0.0, exact_mode: bool = false) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kNoScales},
    .rule = nearest,
    .examples = {"(x=float32[2,3,4,5], output_size=[8,15])",
                 "(x=float16[1,3,6,5], output_size=[4,7], exact_mode=true)"},
};

/// Source: ops-cv's README of ResizeUpsampleTrilinear; interpolate.
const Family kTrilinear{
    .operators = {"ResizeUpsampleTrilinear(input: {float16 float32 bfloat16}, output_size: [int] = [], "
                  "align_corners: bool = false, scales_d: float = 0.0, scales_h: float = 0.0, "
                  "scales_w: float = 0.0) -> output"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kNoScales},
    .rule = to_size<3, 2>,
    .examples = {"(input=float32[2,3,4,5,6], output_size=[8,7,9])",
                 "(input=float16[1,2,6,5,4], output_size=[3,7,8], align_corners=true)"},
};

/// Source: ops-cv's proto of UpsampleNearestExact3d; interpolate.
const Family kNearestExact{
    .operators = {"UpsampleNearestExact3d(x: {float16 float32 bfloat16}, output_size: [int], "
                  "scale_d: float = 0.0, scale_h: float = 0.0, scale_w: float = 0.0) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kNoScales},
    .rule = to_size<3, 1, Formats::named>,
    .examples = {"(x=float32[2,3,4,5,6]@NCDHW, output_size=[8,7,9])",
                 "(x=float16[1,2,6,5,4]@NCDHW, output_size=[3,7,8])"},
};

/// Source: ops-cv's protos and READMEs of these; interpolate.
const Family kSizeOrScales{
    .operators = {"UpsampleNearest3d(x: {float16 float32 bfloat16 float64 uint8}, output_size: [int] = [], "
                  "scales: [float] = []) -> y",
                  "UpsampleTrilinear3d(x: {float16 float32 float64}, output_size: [int] = [], "
                  "scales: [float] = [], align_corners: bool = false) -> y"},
    .constraints = {kImageRank, kSizesOrScales, kHasPixels,
                    semantic("C4", "Exactly one of output_size and scales is given"), kFormats, kKernelImage},
    .rule = to_size_or_by_scales,
    .examples = {"(x=float32[2,3,4,5,6]@NCDHW, output_size=[8,7,9])",
                 "(x=float16[1,2,3,5,4]@NCDHW, scales=[2.0,1.5,1.25])"},
};

/// Source: ops-cv's READMEs of these; autograd of interpolate.
const Family kPlanarGradient{
    .operators = {"UpsampleBicubic2dAAGrad(grad_output: {float16 float32 bfloat16}, output_size: [int], "
                  "input_size: [int], align_corners: bool = false, scales_h: float = 0.0, "
                  "scales_w: float = 0.0) -> grad_input",
                  "UpsampleBilinear2dAABackward(grad_output: {float16 float32 bfloat16}, "
                  "output_size: [int] = [], input_size: [int], align_corners: bool = false, "
                  "scales_h: float = 0.0, scales_w: float = 0.0) -> grad_input",
                  "UpsampleBilinear2dGrad(grad_output: {float16 float32 bfloat16}, output_size: [int], "
                  "input_size: [int], align_corners: bool = false, scales_h: float = 0.0, "
                  "scales_w: float = 0.0) -> grad_input"},
    .constraints = {kImageRank, kSizes, kHasPixels, kInputSize, kForwardSizes, kFormats, kKernelImage,
                    kNoScales},
    .rule = from_size<2, 3>,
    .examples =
        {"(grad_output=float32[2,3,8,15], output_size=[8,15], input_size=[2,3,4,5])",
         "(grad_output=float16[1,3,4,7], output_size=[4,7], input_size=[1,3,6,5], align_corners=true)"},
};

/// Source: ops-cv's READMEs of these; autograd of interpolate.
const Family kNearestGradient{
    .operators = {"UpsampleNearest2dGrad(grad_output: {float16 float32 bfloat16}, output_size: [int], "
                  "input_size: [int], scales_h: float = 0.0, scales_w: float = 0.0) -> grad_input",
                  "UpsampleNearestExact2dGrad(grad_output: {float16 float32 bfloat16}, output_size: [int], "
                  "input_size: [int], scales_h: float = 0.0, scales_w: float = 0.0) -> grad_input"},
    .constraints = {kImageRank, kSizes, kHasPixels, kInputSize, kForwardSizes, kFormats, kKernelImage,
                    kNoScales},
    .rule = from_size<2, 2>,
    .examples = {"(grad_output=float32[2,3,8,15], output_size=[8,15], input_size=[2,3,4,5])",
                 "(grad_output=float16[1,3,4,7], output_size=[4,7], input_size=[1,3,6,5])"},
};

/// Source: ops-cv's README of UpsampleTrilinear3dBackward; autograd of interpolate. The attributes are in the
/// order that cann-ops registers, which is not the README's.
const Family kTrilinearBackward{
    .operators = {"UpsampleTrilinear3dBackward(grad_output: {float16 float32 bfloat16}, output_size: [int], "
                  "input_size: [int], align_corners: bool = false, scale_d: float = 0.0, "
                  "scale_h: float = 0.0, scale_w: float = 0.0) -> grad_input"},
    .constraints = {kImageRank, kSizes, kHasPixels, kInputSize, kForwardSizes, kFormats, kKernelImage,
                    kNoScales},
    .rule = from_size<3, 3>,
    .examples = {"(grad_output=float32[2,3,8,7,9], output_size=[8,7,9], input_size=[2,3,4,5,6])",
                 "(grad_output=float16[1,2,3,7,8], output_size=[3,7,8], input_size=[1,2,6,5,4], "
                 "align_corners=true)"},
};

/// Source: ops-cv's protos and READMEs of these; autograd of interpolate.
const Family kVolumeGradient{
    .operators = {"UpsampleNearest3dGrad(grad_output: {float16 float32 bfloat16 float64 uint8}, "
                  "input_size: [int], output_size: [int] = [], scales: [float] = []) -> y",
                  "UpsampleTrilinear3dGrad(grad_output: {float16 float32 float64}, input_size: [int], "
                  "output_size: [int] = [], scales: [float] = [], align_corners: bool = false) -> y"},
    .constraints = {kImageRank, kSizesOrScales, kHasPixels, kInputSize, kForwardSizes, kFormats, kKernelImage,
                    kOneOfTheTwo},
    .rule = from_size_or_scales<0>,
    .examples = {"(grad_output=float32[2,3,8,7,9]@NCDHW, input_size=[2,3,4,5,6], output_size=[8,7,9])",
                 "(grad_output=float16[1,2,6,7,5]@NCDHW, input_size=[1,2,3,5,4], scales=[2.0,1.5,1.25])"},
};

/// Source: ops-cv's proto and README of UpsampleNearestExact3dGrad; autograd of interpolate.
const Family kNearestExactGradient{
    .operators = {"UpsampleNearestExact3dGrad(grad_output: {float16 float32 bfloat16}, input_size: [int], "
                  "output_size: [int] = [0,0,0], scales: [float] = [0.0,0.0,0.0]) -> y"},
    .constraints = {kImageRank, kSizesOrScales, kHasPixels, kInputSize, kForwardSizes, kFormats, kKernelImage,
                    kOneOfTheTwo},
    .rule = from_size_or_scales<3>,
    .examples = {"(grad_output=float32[2,3,8,7,9]@NCDHW, input_size=[2,3,4,5,6], output_size=[8,7,9])",
                 "(grad_output=float16[1,2,6,7,5]@NCDHW, input_size=[1,2,3,5,4], scales=[2.0,1.5,1.25])"},
};

}  // namespace
}  // namespace infercheck::reference::vision::upsample
