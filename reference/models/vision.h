// What the rules of the vision operators share: how they read an image, and the sizes asked of one.
#pragma once

#include <cmath>
#include <span>

#include "reference/models/indexing.h"
#include "reference/models/window.h"

namespace infercheck::reference::vision {

// A unity batch may hold another Layout, in an unnamed namespace.
using reference::Layout;

inline constexpr Clause kImageRank = semantic("C1", "An image has a batch, channels and its spatial axes");
inline constexpr Clause kSizes = semantic("C2", "There is one positive size for each spatial axis");
inline constexpr Clause kHasPixels = semantic("C3", "No spatial axis of an image is empty");
inline constexpr Clause kFormats = device("L1", "Each input has the format that is documented for it");
inline constexpr Clause kKernelImage =
    device("L2", "Images are float16, float32 or bfloat16, and each dim is from 1 to 2^20");
inline constexpr Clause kCentres = device("L3", "align_corners and half_pixel_centers are not both set");

/// The formats that an operator's documents give its images.
enum class Formats {
  /// NCHW or NHWC, or their like in 3D, and the format places the axes. What ND means is not said.
  either,
  /// ND, with the channels second.
  plain,
  /// NCHW or NCDHW alone.
  named,
};

/// H stands for the length of a signal.
inline Layout channels_first(std::int64_t spatial_rank) {
  if (spatial_rank == 1) return Layout("NCH");
  return Layout(spatial_rank == 2 ? "NCHW" : "NCDHW");
}

inline Format channels_first_format(std::int64_t spatial_rank) {
  if (spatial_rank == 1) return Format::ncl;
  return spatial_rank == 2 ? Format::nchw : Format::ncdhw;
}

/// States L1, unless either format will do. A format that puts the axes elsewhere than the documents do is
/// unspecified.
inline Layout read_layout(Call& call, const Operand& x, std::int64_t spatial_rank, Formats formats) {
  if (formats == Formats::either) {
    const std::optional<Layout> own = Layout::of(x.format(), spatial_rank);
    if (own && own->is_for_images()) return *own;
    call.unspecified();
    return channels_first(spatial_rank);
  }
  const Format named = channels_first_format(spatial_rank);
  if (x.format() != Format::nd && x.format() != named) call.unspecified();
  call.require("L1", x.format() == (formats == Formats::plain ? Format::nd : named));
  return channels_first(spatial_rank);
}

inline bool is_kernel_dtype(DType dtype) {
  return dtype == DType::float16 || dtype == DType::float32 || dtype == DType::bfloat16;
}

/// States L2. Several aclnn pages give this bound, and it keeps element counts far from overflow.
inline void limit_dims(Call& call, Dims dims) {
  constexpr std::int64_t kLargestDim = std::int64_t{1} << 20;
  call.require("L2", dims.all_within(1, kLargestDim));
}

/// States C1, C3 and L2.
inline void require_image(Call& call, const Operand& x, Layout layout) {
  insist(call, "C1", x.rank() == layout.rank());
  call.require("C3", layout.spatial(x).all_positive());
  call.require("L2", is_kernel_dtype(x.dtype()));
  limit_dims(call, x);
}

inline Layout read_image(Call& call, const Operand& x, std::int64_t spatial_rank, Formats formats) {
  const Layout layout = read_layout(call, x, spatial_rank, formats);
  require_image(call, x, layout);
  return layout;
}

inline void limit_centres(Call& call) {
  call.require("L3", call.integer("align_corners") == 0 || call.integer("half_pixel_centers") == 0);
}

/// States L1 of an input that is no image, and may be absent.
inline void expect_plain(Call& call, const Operand& input) {
  call.require("L1", input.format() == Format::nd);
}

/// Requires `count` sizes of at least `least`. A graph may write -1 for an unknown one, so that is
/// unspecified.
inline Dims require_sizes(Call& call, Name label, Dims sizes, std::int64_t count, std::int64_t least = 1) {
  insist(call, label, sizes.rank() == count);
  for (const Dim size : sizes) {
    if (size.known() == -1) call.unspecified();
  }
  insist(call, label, sizes.all_within(least, kMaxSize));
  return sizes;
}

/// The values of an input that lists `count` sizes. One that is no vector is unspecified.
inline Dims read_sizes(Call& call, Name label, const Operand& input, std::int64_t count,
                       std::int64_t least = 1) {
  expect_plain(call, input);
  if (input.rank() != 1) call.unspecified();
  insist(call, label, input[0] == count);
  return require_sizes(call, label, input.values(), count, least);
}

inline void require_shape(Call& call, Name label, Dims shape, Dims expected) {
  insist(call, label, shape.rank() == expected.rank());
  call.require(label, shape == expected);
}

inline Condition same_batch_and_channels(Dims a, Dims b, Layout layout) {
  return both(layout.batch(a) == layout.batch(b), layout.channels(a) == layout.channels(b));
}

/// The dtype of the inputs that are present, once a limit has required them to have one.
inline std::optional<DType> one_dtype(Call& call, Name label, std::initializer_list<Name> ports) {
  const DType dtype = call.input(*ports.begin()).dtype();
  const bool same = std::ranges::all_of(
      ports, [&](Name port) { return !call.input(port).present() || call.input(port).dtype() == dtype; });
  return call.require(label, same) ? std::optional(dtype) : std::nullopt;
}

/// A function gets a float32, so the number has to be an ordinary one in that type.
inline bool is_positive_float(double value) { return value > 0 && std::isnormal(static_cast<float>(value)); }

inline std::span<const double> floats_of(const Call& call, Name name) { return call.attribute(name).floats; }

inline bool all_zero(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value == 0; });
}

}  // namespace infercheck::reference::vision
