// Sampling an image at the points of a grid, and its gradients.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::grid {
namespace {

constexpr Clause kGrid =
    semantic("C2", "grid has the batch of x, as many spatial axes, and a coordinate for each of them");
constexpr Clause kModes =
    semantic("C4", "The interpolation and the padding are known ones, and only 2D interpolation is bicubic");
constexpr Clause kGradient = semantic("C5", "grad has the shape of the forward output");
constexpr Clause kOneDType = device("L3", "The inputs have one dtype");
constexpr Clause kCounts = device("L4", "An image's pixels, and the grid's points, number below 2^31-1");

/// The shape of the samples, in the layout `result`.
Dims sampled(Call& call, Layout layout, Layout result) {
  const Operand& x = call.input("x");
  const Operand& grid = call.input("grid");
  const std::string_view mode = call.text("interpolation_mode");
  call.require("C4",
               is_one_of(mode, {"bilinear", "nearest"}) || (mode == "bicubic" && layout.spatial_rank() == 2),
               is_one_of(call.text("padding_mode"), {"zeros", "border", "reflection"}));
  require_image(call, x, layout);
  insist(call, "C2", grid.rank() == layout.rank());
  call.require("C2", grid[0] == x[0], grid[-1] == layout.spatial_rank());
  limit_dims(call, grid);
  const Dims points = grid.before(-1);
  call.require("L4", layout.spatial(x).product() < INT32_MAX, points.product() < INT32_MAX);
  return result.image(x[0], layout.channels(x), points.from(1));
}

void write_samples(Call& call, Layout layout, Layout result) {
  expect_plain(call, call.input("grid"));
  call.output("y", sampled(call, layout, result), one_dtype(call, "L3", {"x", "grid"}));
}

/// The channels of y come second even if those of x come last. That is said of 2D alone.
void sample(Call& call) {
  const Operand& x = call.input("x");
  insist(call, "C1", x.rank().within(4, 5));
  const std::int64_t spatial_rank = x.size() == 5 ? 3 : 2;
  const bool last = call.integer("channel_last") != 0;
  if (last && (spatial_rank == 3 || x.format() != Format::nd)) return call.unspecified();
  const Layout first = read_layout(call, x, spatial_rank, Formats::plain);
  call.require("L5", is_among(call.integer("scheduler_mode"), {0, 1}));
  write_samples(call, last ? Layout("NHWC") : first, first);
}

void sample_image(Call& call) {
  const Layout layout = read_layout(call, call.input("x"), 2, Formats::named);
  write_samples(call, layout, layout);
}

void sample_volume(Call& call) {
  const std::string_view name = call.text("data_format");
  // Only the proto allows ND here, and nothing says which of two layouts prevails.
  if (!is_one_of(name, {"NCDHW", "NDHWC"}) || !agrees(call.input("x"), Layout(name)))
    return call.unspecified();
  write_samples(call, Layout(name), Layout(name));
}

void write_gradients(Call& call, std::int64_t spatial_rank) {
  const Operand& grad = call.input("grad");
  const Operand& x = call.input("x");
  if (grad.format() != x.format()) call.unspecified();
  const Layout layout = x.format() == Format::nd ? channels_first(spatial_rank)
                                                 : read_layout(call, x, spatial_rank, Formats::either);
  require_shape(call, "C5", grad, sampled(call, layout, layout));
  const std::optional<DType> dtype = one_dtype(call, "L3", {"grad", "x", "grid"});
  call.output("dx", x, dtype);
  call.output("dgrid", call.input("grid"), dtype);
}

void image_gradients(Call& call) {
  const Format format = call.input("x").format();
  call.require("L1", format != Format::nd);
  expect_plain(call, call.input("grid"));
  call.require("L5", call.text("interpolation_mode") != "bicubic");
  call.require("L6", format == Format::nhwc);
  call.require("L7", format == Format::nchw);
  write_gradients(call, 2);
}

void volume_gradients(Call& call) {
  call.require("L1", call.input("grid").format() == Format::ndhwc);
  write_gradients(call, 3);
}

/// Source: ops-cv's proto and README of GridSample; torch.nn.functional.grid_sample.
const Family kSample{
    .operators = {"GridSample(x: {float16 float32}, grid: {float16 float32}, "
                  R"(interpolation_mode: string = "bilinear", padding_mode: string = "zeros", )"
                  "align_corners: bool = false, channel_last: bool = false, scheduler_mode: int = 1) -> y"},
    .constraints = {kImageRank, kGrid, kHasPixels, kModes, kFormats, kKernelImage, kOneDType, kCounts,
                    device("L5", "scheduler_mode is 0 or 1")},
    .rule = sample,
    .examples =
        {"(x=float32[4,3,5,6], grid=float32[4,7,8,2])",
         R"((x=float16[4,5,6,3], grid=float16[4,7,8,2], channel_last=true, interpolation_mode="bicubic"))",
         R"((x=float32[2,4,5,6,7], grid=float32[2,8,9,10,3], padding_mode="border", scheduler_mode=0))"},
};

/// Source: ops-cv's proto and README of GridSampler2D; grid_sample.
const Family kImage{
    .operators = {"GridSampler2D(x: {float16 float32 float64}, grid: {float16 float32 float64}, "
                  R"(interpolation_mode: string = "bilinear", padding_mode: string = "zeros", )"
                  "align_corners: bool = false) -> y"},
    .constraints = {kImageRank, kGrid, kHasPixels, kModes, kFormats, kKernelImage, kOneDType, kCounts},
    .rule = sample_image,
    .examples = {"(x=float32[4,3,5,6]@NCHW, grid=float32[4,7,8,2])",
                 R"((x=float16[1,3,5,6]@NCHW, grid=float16[1,4,7,2], interpolation_mode="bicubic", )"
                 R"(padding_mode="reflection", align_corners=true))"},
};

/// Source: ops-cv's proto and README of GridSampler3D; grid_sample.
const Family kVolume{
    .operators = {"GridSampler3D(x: {float16 float32 float64}, grid: {float16 float32 float64}, "
                  R"(interpolation_mode: string = "bilinear", padding_mode: string = "zeros", )"
                  R"(data_format: string = "NCDHW", align_corners: bool = false) -> y)"},
    .constraints = {kImageRank, kGrid, kHasPixels, kModes, kFormats, kKernelImage, kOneDType, kCounts},
    .rule = sample_volume,
    .examples = {"(x=float32[2,4,5,6,7]@NCDHW, grid=float32[2,8,9,10,3])",
                 R"((x=float16[2,5,6,7,4]@NDHWC, grid=float16[2,8,9,10,3], data_format="NDHWC"))",
                 R"((x=float32[1,2,4,5,6], grid=float32[1,7,8,9,3], interpolation_mode="nearest"))"},
};

/// Source: ops-cv's proto and README of GridSampler2DGrad; autograd of grid_sample.
const Family kImageGradients{
    .operators = {"GridSampler2DGrad(grad: {float16 float32 bfloat16 float64}, "
                  "x: {float16 float32 bfloat16 float64}, grid: {float16 float32 bfloat16 float64}, "
                  R"(interpolation_mode: string = "bilinear", padding_mode: string = "zeros", )"
                  "align_corners: bool = false) -> dx, dgrid"},
    .constraints = {kImageRank, kGrid, kHasPixels, kModes, kGradient, kFormats, kKernelImage, kOneDType,
                    kCounts, device("L5", "The interpolation is not bicubic"),
                    device("L6", "The images are NHWC", kAtlasA2A3),
                    device("L7", "The images are NCHW", "Ascend310P Ascend910")},
    .rule = image_gradients,
    .examples = {"(grad=float32[4,3,7,8]@NCHW, x=float32[4,3,5,6]@NCHW, grid=float32[4,7,8,2])",
                 "(grad=float16[4,7,8,3]@NHWC, x=float16[4,5,6,3]@NHWC, grid=float16[4,7,8,2]) on Ascend910B",
                 "(grad=float32[1,3,4,7]@NCHW, x=float32[1,3,5,6]@NCHW, grid=float32[1,4,7,2], "
                 R"(interpolation_mode="nearest") on Ascend910)"},
};

/// Source: ops-cv's proto and README of GridSampler3DGrad; autograd of grid_sample.
const Family kVolumeGradients{
    .operators = {"GridSampler3DGrad(grad: {float16 float32 float64}, x: {float16 float32 float64}, "
                  R"(grid: {float16 float32 float64}, interpolation_mode: string = "bilinear", )"
                  R"(padding_mode: string = "zeros", align_corners: bool = false) -> dx, dgrid)"},
    .constraints = {kImageRank, kGrid, kHasPixels, kModes, kGradient, kFormats, kKernelImage, kOneDType,
                    kCounts},
    .rule = volume_gradients,
    .examples =
        {"(grad=float32[2,4,8,9,10]@NCDHW, x=float32[2,4,5,6,7]@NCDHW, grid=float32[2,8,9,10,3]@NDHWC)",
         "(grad=float16[2,8,9,10,4]@NDHWC, x=float16[2,5,6,7,4]@NDHWC, grid=float16[2,8,9,10,3]@NDHWC)"},
};

}  // namespace
}  // namespace infercheck::reference::vision::grid
