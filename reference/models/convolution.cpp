// Grouped, dilated convolutions and their transpose. The tensors' formats give their layouts.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/convolution.cases.
#include "reference/models/window.h"

namespace infercheck::reference {
namespace {

constexpr Forms kPerAxis{.per_axis = true};

/// What a convolution and its transpose share.
struct Convolution {
  Layout layout;
  Window window;
  /// The filter's N axis.
  Dim filters;
  /// The filter's C axis times the groups.
  Dim grouped_channels;
};

bool attributes_fit_int32(Call& call) {
  const Dims all =
      call.integers("strides") + call.integers("pads") + call.integers("dilations") + call.integers("groups");
  return all.all_within(INT32_MIN, INT32_MAX).certain();
}

void require_device_limits(Call& call, const Operand& x, const Operand& filter, const Convolution& conv) {
  const Window& window = conv.window;
  call.require("C8", x.all_within(1, 1000000), filter.all_within(1, 1000000),
               window.kernel.from(-2).all_within(1, 255), window.strides.all_within(1, 63),
               window.dilations.all_within(1, 255), call.integers("pads").all_within(0, 255),
               call.integers("pads").size() == window.pads.size(), call.integer("groups") <= 65535,
               Dim(call.integer("offset_x")).within(-128, 127));
  call.require("C9", call.text("data_format") == conv.layout.name(), x.dtype() == filter.dtype(),
               !call.input("offset_w").present());
}

std::optional<Convolution> read_convolution(Call& call, std::int64_t spatial_rank, bool uses_pads) {
  const Operand& x = call.input("x");
  const Operand& filter = call.input("filter");
  const std::optional<Layout> layout = Layout::of(x.format(), spatial_rank);
  const std::optional<Layout> filter_layout = Layout::of(filter.format(), spatial_rank);
  // The attributes are documented as int32.
  if (!layout || !layout->is_for_images() || !filter_layout || !attributes_fit_int32(call)) {
    call.unspecified();
    return std::nullopt;
  }
  const auto strides = per_spatial_axis(call.integers("strides"), *layout, kPerAxis);
  const auto dilations = per_spatial_axis(call.integers("dilations"), *layout, kPerAxis);
  const auto pads =
      uses_pads ? per_side(call.integers("pads"), spatial_rank, kPerAxis) : Dims::repeat(0, 2 * spatial_rank);
  call.require("C2", strides && dilations);
  call.require("C3", pads.has_value());
  const bool ranked = call.require("C1", x.rank() == layout->rank(), filter.rank() == layout->rank());
  if (!ranked || !strides || !dilations || !pads) return std::nullopt;

  const std::int64_t groups = call.integer("groups");
  const Convolution conv{*layout,
                         {filter_layout->spatial(filter), *strides, *dilations, *pads},
                         filter_layout->batch(filter),
                         filter_layout->channels(filter) * groups};
  call.require("C1", conv.window.kernel.all_positive());
  if (!call.require("C4", conv.filters.multiple_of(groups))) return std::nullopt;
  require_device_limits(call, x, filter, conv);
  return conv;
}

void require_per_channel(Call& call, const Operand& vector, Dim channels) {
  if (vector.present() && call.require("C6", vector.rank() == 1)) call.require("C6", vector[0] == channels);
}

void convolve(Call& call, std::int64_t spatial_rank) {
  const Operand& x = call.input("x");
  const Operand& filter = call.input("filter");
  const std::string_view mode = call.text("pad_mode");
  const bool same = is_one_of(mode, {"SAME", "SAME_UPPER", "SAME_LOWER"});
  if (!call.require("C3", same || is_one_of(mode, {"SPECIFIC", "VALID"}))) return;
  const std::optional<Convolution> conv = read_convolution(call, spatial_rank, mode == "SPECIFIC");
  if (!conv) return;
  const Layout layout = conv->layout;
  call.require("C5", layout.channels(x) == conv->grouped_channels);
  require_per_channel(call, call.input("bias"), conv->filters);
  if (spatial_rank == 3) {
    require_per_channel(call, call.input("scale"), conv->filters);
    require_per_channel(call, call.input("offset"), conv->filters);
  }

  // The documented answers for empty images are a house rule, and differ between chips.
  if (!layout.spatial(x).all_positive()) return call.unspecified();
  const Dims sizes = conv->window.counts(layout.spatial(x), same ? Rounding::same : Rounding::down);
  call.require("C7", sizes.all_within(0, kMaxSize));
  call.require("C8", sizes.all_within(1, 1000000));
  const bool channels_first = x.format() == Format::nchw || x.format() == Format::ncdhw;
  const bool filters_last = filter.format() == Format::hwcn || filter.format() == Format::dhwcn;
  call.require("C10", channels_first ? filter.format() == x.format() : filters_last,
               spatial_rank == 2 || !mode.starts_with("SAME_"));
  // A quantised convolution has a dtype and a layout of the caller's choice.
  if (x.dtype() == DType::int8) return;
  call.output("y", layout.image(layout.batch(x), conv->filters, sizes), x.dtype());
}

void convolve_transposed(Call& call) {
  const Operand& input_size = call.input("input_size");
  const Operand& x = call.input("x");
  if (input_size.format() != Format::nd) return call.unspecified();
  const std::optional<Convolution> conv = read_convolution(call, 3, true);
  if (!conv) return;
  const Layout layout = conv->layout;
  const Window& window = conv->window;
  call.require("C5", layout.channels(x) == conv->filters);
  call.require("C10", !call.input("bias").present());
  const Dims extra = call.integers("output_padding");
  if (!call.require("C6", extra.size() == 5, extra.all_within(0, kMaxSize))) return;
  call.require("C6", layout.batch(extra) == 0, layout.channels(extra) == 0);
  if (!call.require("C7", input_size.rank() == 1) || !call.require("C7", input_size[0] == 5)) return;
  if (!x.all_positive() || !extra.all_within(0, INT32_MAX)) return call.unspecified();

  const Dims stated = input_size.values();
  const bool computed = static_cast<bool>(stated.all_within(0, 0));
  Dims sizes;
  for (std::int64_t axis = 0; axis < 3; ++axis) {
    const Dim stride = window.strides[axis];
    const Dim added = layout.spatial(extra)[axis];
    const Dim least = (layout.spatial(x)[axis] - 1) * stride + window.extent(axis) - window.padding(axis);
    const Dim size = computed ? least + added : layout.spatial(stated)[axis];
    call.require("C7", size >= 1, size.within(least, least + max(stride - 1, added)));
    call.require("C10", size == least + added, added < max(stride, window.dilations[axis]));
    sizes = sizes + Dims{size};
  }
  const Dims y = layout.image(layout.batch(x), conv->grouped_channels, sizes);
  if (!computed) call.require("C7", stated == y);
  call.output("y", y, x.dtype());
}

constexpr Clause kRanks =
    semantic("C1", "x and filter have the rank of their formats, and the kernel is not empty");
constexpr Clause kSteps =
    semantic("C2", "strides and dilations are positive, one for each axis of x, with 1 for N and C");
constexpr Clause kGroups = semantic("C4", "groups is positive and divides the filter's N");
constexpr Clause kRanges =
    device("C8",
           "Dims are 1 to 1000000, the kernel's H and W, the dilations and a full list of pads at most "
           "255, strides at most 63, groups at most 65535, and offset_x fits in int8");
constexpr Clause kAlike =
    device("C9", "data_format names x's format, filter has x's dtype, and there is no offset_w");

const Family kConv2D{
    .operators =
        {"Conv2DV2(x: {float16 float32 bfloat16 hifloat8}, filter: {float16 float32 bfloat16 hifloat8}, "
         "bias: optional {float16 float32 bfloat16}, offset_w: optional {int8}, strides: [int], "
         "pads: [int] = [0,0,0,0], dilations: [int] = [1,1,1,1], groups: int = 1, "
         "data_format: string = \"NCHW\", offset_x: int = 0, pad_mode: string = \"SPECIFIC\", "
         "enable_hf32: bool = false) -> y"},
    .constraints =
        {
            kRanks,
            kSteps,
            semantic("C3",
                     "pad_mode is VALID, SAME, SAME_UPPER, SAME_LOWER, or SPECIFIC with two pads for "
                     "each spatial axis, none negative"),
            kGroups,
            semantic("C5", "x's C is the filter's C times groups"),
            semantic("C6", "Each vector that is given has one value for each output channel"),
            semantic("C7", "The kernel overhangs the padded image by no more than a stride"),
            kRanges,
            kAlike,
            device("C10",
                   "A channels-first x has a filter of its format, a channels-last x has one that ends "
                   "in CN, and SAME_UPPER and SAME_LOWER are for two dimensions"),
        },
    .rule = [](Call& call) { convolve(call, 2); },
    .examples =
        {
            "(x=float16[2,3,8,9]@NCHW, filter=float16[4,3,3,2]@NCHW, strides=[1,1,1,1])",
            ("(x=float32[2,4,8,9]@NCHW, filter=float32[6,2,3,1]@NCHW, bias=float32[6], strides=[1,1,2,3], "
             "pads=[1,2,0,3], dilations=[1,1,2,1], groups=2, enable_hf32=true)"),
            ("(x=float16[2,8,9,3]@NHWC, filter=float16[1,2,3,4]@HWCN, strides=[1,2,3,1], pads=[1,0,2,1], "
             "dilations=[1,1,2,1], data_format=\"NHWC\")"),
            "(x=float16[2,3,8,9]@NCHW, filter=float16[4,3,1,2]@NCHW, strides=[1,1,2,1], pad_mode=\"VALID\")",
            "(x=float16[2,3,8,9]@NCHW, filter=float16[4,3,3,2]@NCHW, strides=[1,1,3,2], pad_mode=\"SAME\")",
            ("(x=float16[2,3,8,9]@NCHW, filter=float16[4,3,3,2]@NCHW, strides=[1,1,2,2], "
             "pad_mode=\"SAME_UPPER\")"),
            ("(x=float16[2,8,9,3]@NHWC, filter=float16[1,2,3,4]@HWCN, strides=[1,2,3,1], "
             "data_format=\"NHWC\", "
             "pad_mode=\"SAME_LOWER\")"),
        },
};

const Family kConv3D{
    .operators =
        {"Conv3DV2(x: {float16 float32 bfloat16 int8 hifloat8}, "
         "filter: {float16 float32 bfloat16 int8 hifloat8}, bias: optional {float16 float32 bfloat16}, "
         "scale: optional {float32}, offset: optional {float32}, offset_w: optional {int8}, "
         "strides: [int], pads: [int] = [0,0,0,0,0,0], dilations: [int] = [1,1,1,1,1], "
         "groups: int = 1, data_format: string = \"NCDHW\", offset_x: int = 0, "
         "pad_mode: string = \"SPECIFIC\", enable_hf32: bool = false) -> y"},
    .constraints = kConv2D.constraints,
    .rule = [](Call& call) { convolve(call, 3); },
    .examples =
        {
            "(x=float16[2,3,7,8,9]@NCDHW, filter=float16[4,3,1,3,2]@NCDHW, strides=[1,1,1,1,1])",
            ("(x=float32[2,4,7,8,9]@NCDHW, filter=float32[6,2,2,3,1]@NCDHW, bias=float32[6], "
             "strides=[1,1,1,2,3], pads=[2,1,1,2,0,3], dilations=[1,1,1,2,1], groups=2)"),
            ("(x=float16[2,7,8,9,3]@NDHWC, filter=float16[1,1,2,3,4]@DHWCN, strides=[1,2,3,1,1], "
             "pads=[1,0,2,1,0,0], data_format=\"NDHWC\")"),
            ("(x=float16[2,3,7,8,9]@NCDHW, filter=float16[4,3,1,1,2]@NCDHW, strides=[1,1,2,1,2], "
             "pad_mode=\"VALID\")"),
            ("(x=float16[2,3,7,8,9]@NCDHW, filter=float16[4,3,1,3,2]@NCDHW, strides=[1,1,2,3,2], "
             "pad_mode=\"SAME\")"),
        },
};

// The attributes after offset_x differ between releases, so the signature stops there.
const Family kConv3DTranspose{
    .operators = {"Conv3DTransposeV2(input_size: const {int32 int64}, x: {float16 float32 bfloat16}, "
                  "filter: {float16 float32 bfloat16}, bias: optional {float16 float32}, "
                  "offset_w: optional {int8}, strides: [int], pads: [int], dilations: [int] = [1,1,1,1,1], "
                  "groups: int = 1, data_format: string = \"NDHWC\", output_padding: [int] = [0,0,0,0,0], "
                  "offset_x: int = 0) -> y"},
    .constraints =
        {
            kRanks,
            kSteps,
            semantic("C3", "There are two pads for each spatial axis, none negative"),
            kGroups,
            semantic("C5", "x's C is the filter's N"),
            semantic("C6",
                     "output_padding has an entry for each axis of x, none negative, with 0 for N and C"),
            semantic("C7",
                     "input_size is a shape that the convolution takes to x, or five zeros to have a "
                     "positive one computed"),
            kRanges,
            kAlike,
            device("C10",
                   "output_padding accounts for input_size exactly and is below the stride or the "
                   "dilation, and there is no bias"),
        },
    .rule = convolve_transposed,
    .examples =
        {
            "(input_size=int32[5]{2,3,6,7,6}, x=float16[2,4,5,5,6]@NCDHW, filter=float16[4,3,2,3,1]@NCDHW, "
            "strides=[1,1,1,1,1], pads=[0,0,0,0,0,0], data_format=\"NCDHW\")",
            "(input_size=int64[5]{2,6,10,5,3}, x=float32[2,3,5,6,4]@NDHWC, filter=float32[2,3,1,3,4]@DHWCN, "
            "strides=[1,2,3,1,1], pads=[1,0,2,3,0,1], output_padding=[0,1,0,0,0])",
            "(input_size=int32[5]{0,0,0,0,0}, x=float16[1,2,4,5,6]@NCDHW, filter=float16[2,3,1,2,1]@NCDHW, "
            "strides=[1,1,2,1,1], pads=[0,0,0,0,0,0], dilations=[1,1,1,2,1], groups=2, "
            "data_format=\"NCDHW\")",
            "(input_size=int32[5]{0,0,0,0,0}, x=float16[2,3,5,6,4]@NDHWC, filter=float16[4,2,3,1,3]@NDHWC, "
            "strides=[1,2,3,1,1], pads=[1,0,0,1,0,0], output_padding=[0,1,2,0,0])",
        },
};

}  // namespace
}  // namespace infercheck::reference
