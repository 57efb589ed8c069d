// Cutting boxes out of images, and resizing them all to one size.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::crop {
namespace {

void crop_and_resize(Call& call) {
  const Operand& x = call.input("x");
  const Operand& boxes = call.input("boxes");
  const Operand& box_index = call.input("box_index");
  // The README lets NCHW in, but gives it no output.
  if (x.format() != Format::nhwc && x.format() != Format::nd) return call.unspecified();
  const Layout layout("NHWC");
  require_image(call, x, layout);
  const Dims sizes = read_sizes(call, "C2", call.input("crop_size"), 2);
  insist(call, "C4", boxes.rank() == 2);
  call.require("C4", boxes[1] == 4);
  require_shape(call, "C4", box_index, boxes.before(1));
  const std::string_view method = call.text("method");
  call.require("C5", is_one_of(method, {"bilinear", "nearest", "bilinear_v2"}));
  call.require("L1", x.format() == Format::nhwc);
  expect_plain(call, boxes);
  expect_plain(call, box_index);
  limit_dims(call, boxes);
  // These fall to the AI CPU, which takes and gives float32 alone.
  const bool on_cpu = method == "bilinear_v2" || x.dtype() == DType::float64;
  const bool typed = call.require("L3", !on_cpu || boxes.dtype() == DType::float32);
  call.output("y", layout.image(boxes[0], layout.channels(x), sizes),
              typed ? std::optional(boxes.dtype()) : std::nullopt);
}

/// Source: ops-cv's proto and README of CropAndResize.
const Family kCropAndResize{
    .operators = {"CropAndResize(x: {float16 float32 float64 int8 uint8 int16 uint16 int32 int64}, "
                  "boxes: {float16 float32}, box_index: {int32}, crop_size: const {int32}, "
                  R"(extrapolation_value: float = 0.0, method: string = "bilinear") -> y)"},
    .constraints = {kImageRank, kSizes, kHasPixels,
                    semantic("C4", "Each box has 4 coordinates in boxes, and an element of box_index"),
                    semantic("C5", "method is bilinear, nearest or bilinear_v2"), kFormats, kKernelImage,
                    device("L3", "For bilinear_v2 or a float64 image, boxes is float32")},
    .rule = crop_and_resize,
    .examples =
        {"(x=float32[2,8,9,3]@NHWC, boxes=float32[5,4], box_index=int32[5], crop_size=int32[2]{6,7})",
         "(x=float16[1,8,9,3]@NHWC, boxes=float32[2,4], box_index=int32[2], crop_size=int32[2]{5,1}, "
         R"(method="nearest"))",
         "(x=float16[2,8,9,3]@NHWC, boxes=float16[5,4], box_index=int32[5], crop_size=int32[2]{6,7})"},
};

}  // namespace
}  // namespace infercheck::reference::vision::crop
