#pragma once

// The layouts and the window arithmetic that convolutions, pools and their gradients share.

#include <cstdint>
#include <optional>
#include <string_view>

#include "reference/family.h"
#include "reference/models/choices.h"

namespace infercheck::reference {

/// An order of axes, spelled as a format's name such as `NHWC`. D, H and W are adjacent and in that order.
class Layout {
 public:
  explicit Layout(std::string_view letters) : letters_(letters) {}

  /// Absent unless the format names `spatial_rank` spatial axes, a batch and channels.
  static std::optional<Layout> of(Format format, std::int64_t spatial_rank) {
    const bool planar = spatial_rank == 2;
    if (format == (planar ? Format::nchw : Format::ncdhw)) return Layout(planar ? "NCHW" : "NCDHW");
    if (format == (planar ? Format::nhwc : Format::ndhwc)) return Layout(planar ? "NHWC" : "NDHWC");
    if (format == (planar ? Format::hwcn : Format::dhwcn)) return Layout(planar ? "HWCN" : "DHWCN");
    return std::nullopt;
  }

  std::string_view name() const { return letters_; }
  std::int64_t rank() const { return std::ssize(letters_); }
  std::int64_t spatial_rank() const { return rank() - 2; }
  /// Filters may have another order, but images and their attributes start with the batch.
  bool is_for_images() const { return letters_[0] == 'N'; }

  Dim batch(Dims dims) const { return dims[position("N")]; }
  Dim channels(Dims dims) const { return dims[position("C")]; }
  Dims spatial(Dims dims) const { return dims.from(position("DH")).before(spatial_rank()); }
  Dims image(Dim batch, Dim channels, Dims spatial) const {
    return position("C") == 1 ? Dims{batch, channels} + spatial : Dims{batch} + spatial + Dims{channels};
  }

 private:
  std::int64_t position(std::string_view any) const {
    return static_cast<std::int64_t>(letters_.find_first_of(any));
  }

  std::string_view letters_;
};

/// Whether x is in the layout that an attribute names, or claims no layout of its own.
inline bool agrees(const Operand& x, Layout layout) {
  const std::optional<Layout> own = Layout::of(x.format(), layout.spatial_rank());
  return x.format() == Format::nd || (own && own->name() == layout.name());
}

/// The ways in which an attribute may give a value to each spatial axis.
struct Forms {
  bool one_for_all = false;
  bool per_spatial_axis = false;
  /// With 1 for the batch and the channels.
  bool per_axis = false;
};

inline constexpr Forms kPerAxis{.per_axis = true};
inline constexpr Forms kPerSpatialAxis{.per_spatial_axis = true};
inline constexpr Forms kOneOrEach{.one_for_all = true, .per_spatial_axis = true};
inline constexpr Forms kAnyForm{.one_for_all = true, .per_spatial_axis = true, .per_axis = true};

/// One positive value for each spatial axis, or nothing if the list is in none of the forms.
inline std::optional<Dims> per_spatial_axis(Dims list, Layout layout, Forms forms) {
  if (!list.all_positive()) return std::nullopt;
  if (forms.one_for_all && list.size() == 1) return Dims::repeat(list[0], layout.spatial_rank());
  if (forms.per_spatial_axis && list.size() == layout.spatial_rank()) return list;
  if (!forms.per_axis || list.size() != layout.rank()) return std::nullopt;
  if (layout.batch(list) != 1 || layout.channels(list) != 1) return std::nullopt;
  return layout.spatial(list);
}

/// The pads before and after each spatial axis, or nothing if one is negative or the list is in none of the
/// forms. Here `per_axis` means a pair for each spatial axis.
inline std::optional<Dims> per_side(Dims pads, std::int64_t spatial_rank, Forms forms) {
  if (!pads.all_within(0, kMaxSize)) return std::nullopt;
  if (forms.per_axis && pads.size() == 2 * spatial_rank) return pads;
  if (forms.one_for_all && pads.size() == 1) return Dims::repeat(pads[0], 2 * spatial_rank);
  if (!forms.per_spatial_axis || pads.size() != spatial_rank) return std::nullopt;
  Dims sides;
  for (const Dim pad : pads) sides = sides + Dims{pad, pad};
  return sides;
}

enum class Rounding {
  down,
  /// A window that would start past the input is dropped.
  up,
  /// The input is padded as far as it takes to start a window at every stride.
  same,
};

struct Window {
  Dims kernel, strides, dilations;
  /// Before and after each spatial axis.
  Dims pads;

  /// From the first element that the dilated kernel reads to the last.
  Dim extent(std::int64_t axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }
  Dim padding(std::int64_t axis) const { return pads[2 * axis] + pads[2 * axis + 1]; }

  /// How far the window can move. Negative if it does not fit.
  Dim travel(Dim size, std::int64_t axis) const { return size + padding(axis) - extent(axis); }

  Dim count(Dim size, std::int64_t axis, Rounding rounding) const {
    if (rounding == Rounding::same) return ceil_div(size, strides[axis]);
    if (rounding == Rounding::down) return travel(size, axis) / strides[axis] + 1;
    const Dim steps = ceil_div(travel(size, axis), strides[axis]);
    const Dim starts_inside = ceil_div(size + pads[2 * axis], strides[axis]);
    return max(steps, min(steps + 1, starts_inside));
  }

  Dims counts(Dims sizes, Rounding rounding) const {
    Dims result;
    for (std::int64_t axis = 0; axis < sizes.size(); ++axis) {
      result = result + Dims{count(sizes[axis], axis, rounding)};
    }
    return result;
  }
};

inline Dims with_spatial(Dims x, Layout layout, Dims sizes) {
  return layout.image(layout.batch(x), layout.channels(x), sizes);
}

/// Whether no window can lie wholly in the padding.
inline bool exceeds_pads(const Window& window) {
  for (std::int64_t side = 0; side < window.pads.size(); ++side) {
    if (window.pads[side] >= window.kernel[side / 2]) return false;
  }
  return true;
}

inline bool pads_at_most_half(const Window& window) {
  for (std::int64_t side = 0; side < window.pads.size(); ++side) {
    if (2 * window.pads[side] > window.kernel[side / 2]) return false;
  }
  return true;
}

/// Whether rounding up would start a window past the input, were it not dropped.
inline Condition drops_a_window(const Window& window, Dims sizes) {
  Condition drops = false;
  for (std::int64_t axis = 0; axis < sizes.size(); ++axis) {
    const Dim last = ceil_div(window.travel(sizes[axis], axis), window.strides[axis]) * window.strides[axis];
    drops = either(drops, last >= sizes[axis] + window.pads[2 * axis]);
  }
  return drops;
}

/// The layout that a pool's `data_format` names, once x is known to fit it. States C1.
inline std::optional<Layout> named_layout(Call& call, const Operand& x, std::int64_t spatial_rank) {
  const std::string_view name = call.text("data_format");
  const bool known =
      spatial_rank == 2 ? is_one_of(name, {"NCHW", "NHWC"}) : is_one_of(name, {"NCDHW", "NDHWC"});
  if (!call.require("C1", known)) return std::nullopt;
  const Layout layout(name);
  // Nothing says which of two layouts prevails, nor what PyTorch's images without a batch become.
  if (!agrees(x, layout) || x.rank() == layout.rank() - 1) {
    call.unspecified();
    return std::nullopt;
  }
  return call.require("C1", x.rank() == layout.rank()) ? std::optional(layout) : std::nullopt;
}

/// One pool's attributes, read in the forms that it allows.
struct Pool {
  std::optional<Dims> kernel, strides, dilations, pads;
  std::string_view mode = "CALCULATED";
  bool ceil = false;

  Rounding rounding() const {
    if (mode == "SAME") return Rounding::same;
    return mode == "CALCULATED" && ceil ? Rounding::up : Rounding::down;
  }
};

/// Reads `ksize` and `strides`. The window has no pads and no dilation yet.
inline Pool plain_pool(Call& call, Layout layout, Forms forms) {
  return {.kernel = per_spatial_axis(call.integers("ksize"), layout, forms),
          .strides = per_spatial_axis(call.integers("strides"), layout, forms),
          .dilations = Dims::repeat(1, layout.spatial_rank()),
          .pads = Dims::repeat(0, 2 * layout.spatial_rank())};
}

/// Reads a 2D pool that has `pads`, `padding_mode` and `ceil_mode` too.
inline Pool pool_in_any_mode(Call& call, Layout layout, Forms forms) {
  Pool pool = plain_pool(call, layout, forms);
  pool.pads = per_side(call.integers("pads"), 2, kPerAxis);
  pool.mode = call.text("padding_mode");
  pool.ceil = call.integer("ceil_mode") != 0;
  return pool;
}

inline constexpr Clause kPoolAttributes =
    device("C6",
           "The window's numbers fit in int32, attributes that the mode ignores are well formed, and "
           "only CALCULATED rounds up");

/// States C2 (the kernel and its steps), C3 (the padding) and C6.
inline std::optional<Window> read_window(Call& call, Layout layout, Pool pool) {
  const bool padded = pool.mode == "CALCULATED";
  call.require("C2", pool.kernel && pool.strides && pool.dilations);
  call.require("C3", padded ? pool.pads.has_value() : is_one_of(pool.mode, {"SAME", "VALID"}));
  call.require("C6", pool.pads.has_value(), padded || !pool.ceil);
  if (!padded) pool.pads = Dims::repeat(0, 2 * layout.spatial_rank());
  if (!pool.kernel || !pool.strides || !pool.dilations || !pool.pads) return std::nullopt;
  call.require("C6", (*pool.kernel + *pool.strides + *pool.dilations + *pool.pads).all_within(0, INT32_MAX));
  return Window{*pool.kernel, *pool.strides, *pool.dilations, *pool.pads};
}

}  // namespace infercheck::reference
