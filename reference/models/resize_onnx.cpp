// The Resize operators that take ONNX's attributes, and their gradients.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::onnx {
namespace {

constexpr Clause kModes = device(
    "L3", "The modes, the scales and the other attributes are ones that the implementation is said to take");
constexpr Clause kOriginal = semantic(
    "C4", "original_size has the batch and the channels of grads, which a linear resize makes 1 high");

/// States L3 of the attributes that do not bear on the shape.
void limit_attributes(Call& call, std::string_view half_pixel) {
  call.require("L3", is_one_of(call.text("coordinate_transformation_mode"), {half_pixel, "align_corners"}),
               call.real("cubic_coeff_a") == -0.75, call.integer("exclude_outside") == 0,
               call.real("extrapolation_value") == 0,
               is_one_of(call.text("nearest_mode"), {"round_prefer_floor", "round_prefer_ceil"}));
}

/// An input without elements stands for an absent one.
bool is_given(const Operand& input) { return input.present() && !(input.rank() == 1 && input[0] == 0); }

/// Nothing says how a product is rounded, so only whole scales are claimed.
Dims scaled_by_input(Call& call, const Operand& x, Layout layout) {
  constexpr double kLargestScale = 64;
  const Operand& scales = call.input("scales");
  if (scales.rank() != 1 || scales[0] != 4 || !scales.constant()) call.unspecified();
  Dims factors;
  for (const double scale : scales.reals()) {
    const bool whole = scale >= 1 && scale <= kLargestScale && scale == std::floor(scale);
    if (!whole) call.unspecified();
    factors = factors + Dims{whole ? static_cast<std::int64_t>(scale) : 1};
  }
  if (!same_batch_and_channels(factors, {1, 1, 1, 1}, layout)) call.unspecified();
  const Dims sizes = layout.spatial(x);
  const Dims spatial = layout.spatial(factors);
  const Dims products{sizes[0] * spatial[0], sizes[1] * spatial[1]};
  // Beyond this, a product of float32s is no longer exact.
  if (!products.all_within(0, 1 << 24).possible()) call.unspecified();
  return with_spatial(x, layout, products);
}

void resize(Call& call) {
  constexpr std::int64_t kLargestSize = 99'999;
  const Operand& x = call.input("x");
  // The fusion pass takes volumes, which the proto forbids.
  if (x.rank() == 5) return call.unspecified();
  const Layout layout = read_image(call, x, 2, Formats::either);
  call.require("L1", x.format() == Format::nchw);
  limit_attributes(call, "pytorch_half_pixel");
  call.require("L3", is_one_of(call.text("mode"), {"nearest", "linear", "cubic"}),
               !call.input("roi").present(), !call.input("scales").present());
  const bool sized = is_given(call.input("sizes"));
  if (sized == is_given(call.input("scales"))) return call.unspecified();
  if (!sized) return call.output("y", scaled_by_input(call, x, layout), x.dtype());
  const Dims sizes = read_sizes(call, "C2", call.input("sizes"), 4, 0);
  call.require("C2", layout.spatial(sizes).all_positive());
  // Only the height and the width are said to be resized.
  if (!same_batch_and_channels(x, sizes, layout)) call.unspecified();
  call.require("L4", layout.spatial(sizes).all_within(1, kLargestSize));
  call.output("y", sizes, x.dtype());
}

/// The number of axes that are resized. A linear resize has a signal in an image that is 1 high.
std::int64_t resized_axes(Call& call) {
  const std::string_view mode = call.text("mode");
  if (!is_one_of(mode, {"linear", "cubic"})) call.unspecified();
  return mode == "linear" ? 1 : 2;
}

Dims as_image(Dims sizes) { return sizes.size() == 1 ? Dims{1} + sizes : sizes; }

/// The protos call HWNC a format of the computation, and do not say whether it is the input's.
void read_nchw(Call& call, const Operand& x) {
  if (call.text("data_format") != "NCHW") call.unspecified();
  read_image(call, x, 2, Formats::named);
  limit_attributes(call, "half_pixel");
  call.require("L3", call.integers("roi").size() == 0);
}

/// Whether each scale is the exact ratio of its sizes, so that no choice between the two can show.
Condition are_ratios(std::span<const double> scales, Dims from, Dims to) {
  constexpr std::int64_t kSteps = 1024;
  if (std::ssize(scales) != to.size()) return false;
  Condition exact = true;
  for (std::int64_t axis = 0; axis < to.size(); ++axis) {
    const double steps = scales[axis] * kSteps;
    if (steps < 1 || steps > kSteps * kSteps || steps != std::floor(steps)) return false;
    exact = both(exact, from[axis] * static_cast<std::int64_t>(steps) == to[axis] * kSteps);
  }
  return exact;
}

void resize_by_attribute(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t axes = resized_axes(call);
  read_nchw(call, x);
  const Dims listed = call.integers("sizes");
  // The proto gives every mode a height and a width, and the fusion pass gives linear a width alone.
  if (axes == 1 && listed.size() == 2) call.unspecified();
  const Dims sizes = require_sizes(call, "C2", listed, axes);
  call.require("C4", either(axes == 2, x[2] == 1));
  limit_dims(call, sizes);
  call.require("L3", are_ratios(floats_of(call, "scales"), x.from(-axes), sizes));
  call.output("y", x.before(2) + as_image(sizes), x.dtype());
}

/// `grads` and the result are in the order NCHW.
Dims original_shape(Call& call, Dims grads, Dims original, std::int64_t axes) {
  call.require("C2", original.from(2).all_positive());
  call.require("C4", grads.before(2) == original.before(2), either(axes == 2, grads[2] == 1));
  limit_dims(call, original);
  return original.before(2) + as_image(original.from(2));
}

void gradient_by_attribute(Call& call) {
  const Operand& grads = call.input("grads");
  const std::int64_t axes = resized_axes(call);
  read_nchw(call, grads);
  const Dims original = require_sizes(call, "C2", call.integers("original_size"), axes + 2, 0);
  const std::span<const double> scales = floats_of(call, "scales");
  call.require("L3",
               axes == 2 ? Condition(scales.empty()) : are_ratios(scales, original.from(2), grads.from(3)));
  call.output("y", original_shape(call, grads, original, axes), grads.dtype());
}

void gradient(Call& call) {
  const Operand& grads = call.input("grads");
  const std::int64_t axes = resized_axes(call);
  const bool batch_third = axes == 2 && call.text("data_format") == "HWNC";
  if (batch_third ? grads.format() != Format::nd : call.text("data_format") != "NCHW") call.unspecified();
  read_layout(call, grads, 2, Formats::plain);
  insist(call, "C1", grads.rank() == 4);
  call.require("L2", grads.dtype() == DType::float16 || grads.dtype() == DType::float32);
  limit_dims(call, grads);
  limit_attributes(call, "half_pixel");
  call.require("L3", !call.input("roi").present(), !call.input("scales").present());
  const Dims original = read_sizes(call, "C2", call.input("original_size"), axes + 2, 0);
  // Swapping the halves leads from either order to the other.
  const auto reordered = [&](Dims dims) { return batch_third ? dims.from(2) + dims.before(2) : dims; };
  call.output("y", reordered(original_shape(call, reordered(grads), original, axes)), grads.dtype());
}

constexpr Clause kOriginalSizes =
    semantic("C2", "original_size has a batch, channels and a positive size for each resized axis");

/// Source: ops-cv's op_cv_proto_extend.h, and its README and fusion pass of Resize; interpolate.
const Family kResize{
    .operators =
        {"Resize(x: {float16 float32 float64 int8 uint8 int16 uint16 int32 int64}, "
         "roi: optional {float16 float32 float64}, scales: optional const {float32}, "
         R"(sizes: optional const {int32 int64}, coordinate_transformation_mode: string = "half_pixel", )"
         "cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, "
         R"(mode: string = "nearest", nearest_mode: string = "round_prefer_floor") -> y)"},
    .constraints = {kImageRank, semantic("C2", "sizes is the shape of an image that has pixels"), kHasPixels,
                    kFormats, kKernelImage, kModes,
                    device("L4", "The new height and width are below 100,000")},
    .rule = resize,
    .examples = {"(x=float32[2,3,4,5]@NCHW, sizes=int64[4]{2,3,8,15}, "
                 R"(coordinate_transformation_mode="pytorch_half_pixel"))",
                 R"((x=float16[1,3,6,5]@NCHW, sizes=int32[4]{1,3,4,7}, mode="linear", )"
                 R"(coordinate_transformation_mode="align_corners"))"},
};

/// Source: ops-cv's op_cv_proto_extend.h and its fusion pass of ResizeD; interpolate.
const Family kResizeByAttribute{
    .operators = {"ResizeD(x: {float16 float32}, sizes: [int], scales: [float] = [], roi: [int] = [], "
                  R"(coordinate_transformation_mode: string = "half_pixel", cubic_coeff_a: float = -0.75, )"
                  R"(exclude_outside: int = 0, extrapolation_value: float = 0.0, mode: string = "nearest", )"
                  R"(nearest_mode: string = "round_prefer_floor", data_format: string = "NCHW") -> y)"},
    .constraints = {kImageRank, kSizes, kHasPixels, semantic("C4", "For a linear resize, x is 1 high"),
                    kFormats, kKernelImage, kModes},
    .rule = resize_by_attribute,
    .examples = {R"((x=float32[2,3,4,5]@NCHW, sizes=[8,15], scales=[2.0,3.0], mode="cubic"))",
                 R"((x=float16[2,3,1,8]@NCHW, sizes=[4], scales=[0.5], mode="linear"))"},
};

/// Source: ops-cv's op_cv_proto_extend.h; autograd of interpolate.
const Family kGradientByAttribute{
    .operators = {"ResizeGradD(grads: {float16 float32}, original_size: [int], roi: [int] = [], "
                  R"(scales: [float] = [], coordinate_transformation_mode: string = "half_pixel", )"
                  "cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, "
                  R"(mode: string = "nearest", nearest_mode: string = "round_prefer_floor", )"
                  R"(data_format: string = "NCHW") -> y)"},
    .constraints = {kImageRank, kOriginalSizes, kHasPixels, kOriginal, kFormats, kKernelImage, kModes},
    .rule = gradient_by_attribute,
    .examples = {R"((grads=float32[2,3,8,15]@NCHW, original_size=[2,3,4,5], mode="cubic"))",
                 R"((grads=float16[2,3,1,8]@NCHW, original_size=[2,3,4], scales=[2.0], mode="linear"))"},
};

/// Source: ops-cv's proto and README of ResizeGrad; autograd of interpolate.
const Family kGradient{
    .operators =
        {"ResizeGrad(grads, roi: optional {float16 float32 float64}, scales: optional {float32}, "
         R"(original_size: const {int32 int64}, coordinate_transformation_mode: string = "half_pixel", )"
         "cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, "
         R"(mode: string = "nearest", nearest_mode: string = "round_prefer_floor", )"
         R"(data_format: string = "NCHW") -> y)"},
    .constraints = {kImageRank, kOriginalSizes, kOriginal, kFormats,
                    device("L2", "grads is float16 or float32, and each dim is from 1 to 2^20"), kModes},
    .rule = gradient,
    .examples =
        {R"((grads=float32[2,3,8,15], original_size=int64[4]{2,3,4,5}, mode="cubic"))",
         R"((grads=float32[8,15,2,3], original_size=int32[4]{2,3,4,5}, mode="cubic", data_format="HWNC"))",
         R"((grads=float16[2,3,1,8], original_size=int32[3]{2,3,4}, mode="linear"))"},
};

}  // namespace
}  // namespace infercheck::reference::vision::onnx
