// Bilinear resizing of a strip of an image that is shared out among devices by its width.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::shard {
namespace {

/// Whether a strip has the whole image's height, and lies within its width.
Condition lies_in(Dims strip, Dim start, Dims whole) {
  if (whole.size() != 2) return false;
  return both(strip[0] == whole[0], start.within(0, whole[1] - strip[1]));
}

void resize_strip(Call& call) {
  const Operand& x = call.input("x");
  const Layout layout = read_image(call, x, 2, Formats::either);
  const Dims size = read_sizes(call, "C2", call.input("size"), 2);
  const Dims split = call.integers("split_size");
  const Dims original = call.integers("ori_image_size");
  // The README speaks only of a valid split_size and of an absent one.
  if (split.size() != 0 && (split.size() != 2 || !split.all_positive())) return call.unspecified();
  const Dims strip = split.size() == 0 ? size : split;
  const Dims source = layout.spatial(x);
  limit_centres(call);
  call.require("L4", lies_in(strip, call.integer("dst_start_w"), size),
               lies_in(source, call.integer("src_start_w"), original.size() == 0 ? source : original));
  call.output("y", with_spatial(x, layout, strip), x.dtype());
}

void limit_restated(Call& call, Dims restated, Dims sizes, Dim start) {
  call.require("L4", start.within(0, INT32_MAX), restated.size() == 0 ? Condition(true) : restated == sizes);
}

void strip_gradient(Call& call) {
  const Operand& grads = call.input("grads");
  const Operand& image = call.input("original_image");
  const Layout layout = read_image(call, grads, 2, Formats::either);
  if (image.format() != grads.format()) call.unspecified();
  require_image(call, image, layout);
  call.require("C4", same_batch_and_channels(grads, image, layout));
  limit_centres(call);
  limit_restated(call, call.integers("size"), layout.spatial(grads), call.integer("dst_start_w"));
  limit_restated(call, call.integers("ori_image_size"), layout.spatial(image), call.integer("src_start_w"));
  // For another dtype of image, the proto gives float32 and the README the image's.
  call.output("y", image, one_dtype(call, "L5", {"grads", "original_image"}));
}

/// Source: ops-cv's proto and README of SyncResizeBilinearV2; a slice of torch.nn.functional.interpolate.
const Family kStrip{
    .operators = {"SyncResizeBilinearV2(x: {float32}, size: const {int32}, ori_image_size: [int] = [], "
                  "split_size: [int] = [], src_start_w: int = 0, dst_start_w: int = 0, "
                  "align_corners: bool = false, half_pixel_centers: bool = false) -> y"},
    .constraints = {kImageRank, kSizes, kHasPixels, kFormats, kKernelImage, kCentres,
                    device("L4", "Each strip has its whole image's height, and lies within its width")},
    .rule = resize_strip,
    .examples = {"(x=float32[2,3,4,5]@NCHW, size=int32[2]{8,15})",
                 "(x=float32[2,4,5,3]@NHWC, size=int32[2]{8,20}, ori_image_size=[4,10], split_size=[8,9], "
                 "src_start_w=5, dst_start_w=11, half_pixel_centers=true)",
                 "(x=float32[1,3,4,5]@NCHW, size=int32[2]{7,9}, split_size=[7,6], align_corners=true)"},
};

/// Source: ops-cv's proto and README of SyncResizeBilinearV2Grad; autograd of interpolate.
const Family kStripGradient{
    .operators = {"SyncResizeBilinearV2Grad(grads: {float32}, original_image: {float32 float16 float64}, "
                  "size: [int] = [], ori_image_size: [int] = [], src_start_w: int = 0, dst_start_w: int = 0, "
                  "align_corners: bool = false, half_pixel_centers: bool = false) -> y"},
    .constraints = {kImageRank, kHasPixels,
                    semantic("C4", "grads has the batch and the channels of original_image"), kKernelImage,
                    kCentres,
                    device("L4",
                           "Sizes that are given are those of the inputs, and offsets are from 0 to 2^31-1"),
                    device("L5", "original_image is float32")},
    .rule = strip_gradient,
    .examples = {"(grads=float32[2,3,8,15]@NCHW, original_image=float32[2,3,4,5]@NCHW)",
                 "(grads=float32[2,8,10,3]@NHWC, original_image=float32[2,4,5,3]@NHWC, size=[8,10], "
                 "ori_image_size=[4,5], src_start_w=1, dst_start_w=2, half_pixel_centers=true)"},
};

}  // namespace
}  // namespace infercheck::reference::vision::shard
