// Resizing to the sizes that an input holds, and its gradients. Scales move the samples but never the shape.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::resize {
namespace {

constexpr Clause kScales = device("L4", "There is a scale for each spatial axis, and each is 0 or positive");
constexpr Clause kNoScales = device("L4", "There is a scale for each spatial axis, and each is 0");
constexpr Clause kSameImages = semantic("C4", "grads has the batch and the channels of the original image");
constexpr Clause kInputSize = semantic("C2", "An input_size of full length is positive, but for its batch");

void limit_scales(Call& call, std::span<const double> scales, std::int64_t spatial_rank) {
  const auto is_usable = [](double scale) { return scale == 0 || is_positive_float(scale); };
  call.require("L4", std::ssize(scales) == spatial_rank && std::ranges::all_of(scales, is_usable));
}

Dims resized(Call& call, std::int64_t spatial_rank, Formats formats) {
  const Operand& x = call.input(0);
  const Layout layout = read_image(call, x, spatial_rank, formats);
  return with_spatial(x, layout, read_sizes(call, "C2", call.input("size"), spatial_rank));
}

void keep_dtype(Call& call, std::int64_t spatial_rank, Formats formats) {
  call.output("y", resized(call, spatial_rank, formats), call.input(0).dtype());
}

void bilinear(Call& call) {
  limit_centres(call);
  limit_scales(call, floats_of(call, "scales"), 2);
  const DType dtype = call.dtype("dtype");
  const bool paired = is_kernel_dtype(dtype) && (dtype == DType::float32 || dtype == call.input("x").dtype());
  call.require("L5", paired);
  call.output("y", resized(call, 2, Formats::either), paired ? std::optional(dtype) : std::nullopt);
}

void nearest(Call& call) {
  limit_centres(call);
  const std::span<const double> scales = floats_of(call, "scales");
  call.require("L4", scales.size() == 2 && all_zero(scales));
  keep_dtype(call, 2, Formats::either);
}

void bicubic(Call& call) {
  limit_scales(call, floats_of(call, "scales"), 2);
  keep_dtype(call, 2, Formats::either);
}

void trilinear(Call& call) {
  limit_centres(call);
  keep_dtype(call, 3, Formats::either);
}

void linear(Call& call) {
  limit_scales(call, floats_of(call, "scale"), 1);
  keep_dtype(call, 1, Formats::plain);
}

void plain_bilinear(Call& call) {
  call.require("L4", all_zero(floats_of(call, "scales")));
  keep_dtype(call, 2, Formats::plain);
}

/// An input_size of the image's rank stands in for the image, which may then be an empty placeholder.
Dims original_shape(Call& call, std::int64_t spatial_rank, Formats formats) {
  const Operand& grads = call.input("grads");
  const Operand& image = call.input("original_image");
  const Layout layout = read_image(call, grads, spatial_rank, formats);
  if (image.format() != grads.format()) call.unspecified();
  Dims shape = call.integers("input_size");
  if (shape.size() == layout.rank()) {
    insist(call, "C2", both(shape[0] >= 0, shape.from(1).all_positive()));
    limit_dims(call, shape);
  } else {
    require_image(call, image, layout);
    shape = image;
  }
  call.require("C4", same_batch_and_channels(grads, shape, layout));
  return shape;
}

void bilinear_gradient(Call& call) {
  limit_centres(call);
  limit_scales(call, floats_of(call, "scales"), 2);
  const DType from = call.input("grads").dtype();
  const DType to = call.input("original_image").dtype();
  const bool paired = call.require("L5", from == DType::float32 || from == to);
  call.output("y", original_shape(call, 2, Formats::either), paired ? std::optional(to) : std::nullopt);
}

void gradient(Call& call, std::int64_t spatial_rank, Formats formats, Name scales) {
  limit_scales(call, floats_of(call, scales), spatial_rank);
  const std::optional<DType> dtype = one_dtype(call, "L5", {"grads", "original_image"});
  call.output("y", original_shape(call, spatial_rank, formats), dtype);
}

constexpr Clause kOneDType = device("L5", "grads and original_image have one dtype");

/// Source: ops-cv's proto and README of ResizeBilinearV2; torch.nn.functional.interpolate.
const Family kBilinear{
    .operators =
        {"ResizeBilinearV2(x: {float16 float32 bfloat16 float64 int8 uint8 int16 uint16 int32 int64}, "
         "size: const {int32}, align_corners: bool = false, half_pixel_centers: bool = false, "
         "dtype: dtype = float32, scales: [float] = [0.0,0.0]) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kCentres, kScales,
                    device("L5", "dtype is float32, or is float16 or bfloat16 as x is")},
    .rule = bilinear,
    .examples = {"(x=float32[2,3,4,5]@NCHW, size=int32[2]{8,15})",
                 "(x=float16[2,6,5,3]@NHWC, size=int32[2]{4,7}, half_pixel_centers=true)",
                 "(x=float16[1,3,4,5]@NCHW, size=int32[2]{7,9}, align_corners=true, dtype=float16)",
                 "(x=float32[2,4,5,3]@NHWC, size=int32[2]{8,15}, scales=[2.0,3.0])"},
};

/// Source: ops-cv's protos and READMEs of these; interpolate. The gradient resizes back in the same way.
const Family kNearest{
    .operators =
        {"ResizeNearestNeighborV2(x: {float16 float32 bfloat16 float64 int8 uint8 int16 uint16 int32 "
         "int64}, size: const {int32}, align_corners: bool = false, "
         "half_pixel_centers: bool = false, scales: [float] = [0.0,0.0]) -> y",
         "ResizeNearestNeighborV2Grad(grads: {float16 float32 bfloat16 float64 int8 uint8 int16 "
         "uint16 int32 int64}, size: const {int32}, align_corners: bool = false, "
         "half_pixel_centers: bool = false, scales: [float] = [0.0,0.0]) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kCentres, kNoScales},
    .rule = nearest,
    .examples = {"($0=float32[2,3,4,5]@NCHW, size=int32[2]{8,15})",
                 "($0=float16[2,6,5,3]@NHWC, size=int32[2]{4,7}, half_pixel_centers=true)",
                 "($0=bfloat16[1,3,8,6]@NCHW, size=int32[2]{4,2}, align_corners=true)"},
};

/// Source: ops-cv's proto and README of ResizeBicubicV2; interpolate.
const Family kBicubic{
    .operators = {"ResizeBicubicV2(x: {float16 float32 bfloat16}, size: const {int32}, "
                  "align_corners: bool = false, scales: [float] = [0.0,0.0]) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kScales},
    .rule = bicubic,
    .examples = {"(x=float32[2,3,4,5]@NCHW, size=int32[2]{8,15}, scales=[2.0,3.0])",
                 "(x=float16[2,6,5,3]@NHWC, size=int32[2]{4,7}, align_corners=true)"},
};

/// Source: ops-cv's proto and README of ResizeTrilinear; interpolate.
const Family kTrilinear{
    .operators = {"ResizeTrilinear(x: {float16 float32 float64}, size: const {int32}, "
                  "align_corners: bool = false, half_pixel_centers: bool = false) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kCentres},
    .rule = trilinear,
    .examples = {"(x=float32[2,3,4,5,6]@NCDHW, size=int32[3]{8,7,9})",
                 "(x=float16[2,4,5,6,3]@NDHWC, size=int32[3]{7,1,9}, align_corners=true)"},
};

/// Source: ops-cv's proto and README of ResizeLinear, and its README of UpsampleLinear1d; interpolate.
const Family kLinear{
    .operators = {"ResizeLinear(x: {float16 float32 bfloat16}, size: const {int32}, "
                  "align_corners: bool = false, scale: float = 0.0) -> y",
                  "UpsampleLinear1d(x: {float16 float32 bfloat16}, size: const {int32}, "
                  "align_corners: bool = false, scale: float = 0.0) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kScales},
    .rule = linear,
    .examples = {"(x=float32[2,3,4], size=int32[1]{8}, scale=2.0)",
                 "(x=float16[2,3,9], size=int32[1]{5}, align_corners=true)"},
};

/// Source: ops-cv's README of UpsampleBilinear2d; interpolate.
const Family kPlainBilinear{
    .operators = {"UpsampleBilinear2d(x: {float16 float32 bfloat16}, size: const {int32}, "
                  "align_corners: bool = false, scales: [float] = []) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, device("L4", "No scale is set")},
    .rule = plain_bilinear,
    .examples = {"(x=float32[2,3,4,5], size=int32[2]{8,15})",
                 "(x=float16[2,3,6,5], size=int32[2]{4,7}, align_corners=true)"},
};

/// Source: ops-cv's proto and README of ResizeBilinearV2Grad; autograd of interpolate.
const Family kBilinearGradient{
    .operators =
        {"ResizeBilinearV2Grad(grads: {float16 float32 bfloat16}, "
         "original_image: {float16 float32 bfloat16}, align_corners: bool = false, "
         "half_pixel_centers: bool = false, scales: [float] = [0.0,0.0], input_size: [int] = [-1]) -> y"},
    .constraints = {kImageRank, kInputSize, kHasPixels, kSameImages, kKernelImage, kCentres, kScales,
                    device("L5", "grads is float32, or has the dtype of original_image")},
    .rule = bilinear_gradient,
    .examples =
        {"(grads=float32[2,3,8,15]@NCHW, original_image=float32[2,3,4,5]@NCHW)",
         "(grads=float32[2,4,7,3]@NHWC, original_image=float16[2,6,5,3]@NHWC, half_pixel_centers=true)",
         "(grads=float16[2,3,8,15]@NCHW, original_image=float16[0]@NCHW, input_size=[2,3,4,5])"},
};

/// Source: ops-cv's proto and README of ResizeBicubicV2Grad; autograd of interpolate.
const Family kBicubicGradient{
    .operators = {"ResizeBicubicV2Grad(grads: {float16 float32 bfloat16}, "
                  "original_image: {float16 float32 bfloat16}, align_corners: bool = false, "
                  "scales: [float] = [0.0,0.0], input_size: [int] = [-1]) -> y"},
    .constraints = {kImageRank, kInputSize, kHasPixels, kSameImages, kKernelImage, kScales, kOneDType},
    .rule = [](Call& call) { gradient(call, 2, Formats::either, "scales"); },
    .examples = {"(grads=float32[2,3,8,15]@NCHW, original_image=float32[2,3,4,5]@NCHW, scales=[2.0,3.0])",
                 "(grads=float16[2,4,7,3]@NHWC, original_image=float16[2,6,5,3]@NHWC, align_corners=true)",
                 "(grads=float32[2,8,15,3]@NHWC, original_image=float32[0]@NHWC, input_size=[2,4,5,3])"},
};

/// Source: ops-cv's proto and README of ResizeLinearGrad; autograd of interpolate.
const Family kLinearGradient{
    .operators = {"ResizeLinearGrad(grads: {float16 float32 bfloat16}, "
                  "original_image: {float16 float32 bfloat16}, align_corners: bool = false, "
                  "scale: float = 0.0, input_size: [int] = [-1]) -> y"},
    .constraints = {kImageRank, kInputSize, kHasPixels, kSameImages, kFormats, kKernelImage, kScales,
                    kOneDType},
    .rule = [](Call& call) { gradient(call, 1, Formats::plain, "scale"); },
    .examples = {"(grads=float32[2,3,8], original_image=float32[2,3,4], scale=2.0)",
                 "(grads=float16[2,3,5], original_image=float16[2,3,9], align_corners=true)",
                 "(grads=float32[2,3,8], original_image=float32[0], input_size=[2,3,4])"},
};

}  // namespace
}  // namespace infercheck::reference::vision::resize
