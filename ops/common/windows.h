#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "attributes.h"
#include "shapes.h"

// What convolution and pooling share: a window that slides over the height and width of an image.
namespace ops::rules {

inline constexpr size_t kImageRank = 4;
inline constexpr size_t kImageSpatialRank = 2;

/// The axes of an image. A filter has its output channels as `batch`.
struct Layout {
  size_t batch;
  size_t channel;
  std::array<size_t, kImageSpatialRank> spatial;
};

inline constexpr Layout kNchw{0, 1, {2, 3}};
inline constexpr Layout kNhwc{0, 3, {1, 2}};
inline constexpr Layout kHwcn{3, 2, {0, 1}};

inline ge::graphStatus ReadImage(const gert::InferShapeContext* context, Input image) {
  OPS_TRY(ReadInput(context, image));
  OPS_REQUIRE(context, image.MayHaveRank(kImageRank), "%s must have rank 4", image);
  return ge::GRAPH_SUCCESS;
}

/// Requires a positive size or step for each axis, which is 1 off the spatial ones.
inline ge::graphStatus CheckPerAxis(Log log, List list, const Layout& layout) {
  OPS_TRY(CheckList(log, list, kImageRank, 1));
  OPS_REQUIRE(log, list[layout.batch] == 1 && list[layout.channel] == 1,
              "%s must be 1 on the batch and channel axes, %s and %s", list, layout.batch, layout.channel);
  return ge::GRAPH_SUCCESS;
}

/// The number of windows when the padding is chosen to keep the size at stride 1.
inline int64_t CountSameWindows(int64_t size, int64_t stride) {
  return size <= 0 ? size : (size - 1) / stride + 1;
}

/// The number of windows, given by how much the padded size exceeds one window. It is negative if the window
/// overhangs by more than a stride.
inline Wide CountWindows(Wide slack, int64_t stride) {
  if (slack < 0) return slack + stride < 0 ? -1 : 0;
  return slack / stride + 1;
}

}  // namespace ops::rules
