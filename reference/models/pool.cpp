// Windows that slide over an image: pools, and Im2col, which copies each window out.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/pool.cases.
#include "reference/models/window.h"

namespace infercheck::reference {
namespace {

struct Pooled {
  Window window;
  Dims sizes;
};

std::optional<Pooled> slide(Call& call, Layout layout, const Pool& pool) {
  const Operand& x = call.input("x");
  const std::optional<Window> window = read_window(call, layout, pool);
  if (!window) return std::nullopt;
  const Dims sizes = window->counts(layout.spatial(x), pool.rounding());
  call.require("C4", sizes.all_within(0, kMaxSize));
  call.require("C5", x.all_positive(), sizes.all_positive());
  return Pooled{*window, sizes};
}

void output_pooled(Call& call, Layout layout, Dims sizes) {
  const Operand& x = call.input("x");
  call.output("y", with_spatial(x, layout, sizes), x.dtype());
}

void require_small_window(Call& call, const Window& window) {
  call.require("C7", window.kernel.product() <= 255, window.strides.all_within(1, 63), exceeds_pads(window));
}

enum class Reduction { max, average };

/// A maximum of nothing but padding is not documented, nor whether AvgPoolV2 drops windows as PyTorch does.
Condition is_documented(Reduction reduction, const Pool& pool, const Window& window, Dims sizes) {
  if (reduction == Reduction::max) return exceeds_pads(window);
  return pool.ceil && pool.mode == "CALCULATED" ? !drops_a_window(window, sizes) : true;
}

void pool2d(Call& call, Reduction reduction) {
  const Operand& x = call.input("x");
  const std::optional<Layout> layout = named_layout(call, x, 2);
  if (!layout) return;
  const Pool pool = pool_in_any_mode(call, *layout, kPerAxis);
  call.require("C8", x.format() != Format::nd);
  if (call.integer("global_pooling") != 0) {
    const bool known_mode = is_one_of(pool.mode, {"CALCULATED", "SAME", "VALID"});
    call.require("C5", x.all_positive());
    call.require("C6", pool.kernel && pool.strides && pool.pads && known_mode,
                 pool.mode == "CALCULATED" || !pool.ceil);
    if (pool.kernel && pool.strides && pool.pads) {
      require_small_window(call, {*pool.kernel, *pool.strides, {1, 1}, *pool.pads});
    }
    return output_pooled(call, *layout, {1, 1});
  }
  const std::optional<Pooled> pooled = slide(call, *layout, pool);
  if (!pooled) return;
  require_small_window(call, pooled->window);
  if (!is_documented(reduction, pool, pooled->window, layout->spatial(x))) return call.unspecified();
  output_pooled(call, *layout, pooled->sizes);
}

void max_pool2d(Call& call) {
  // ND is not among its formats, so nothing says that data_format can move the channels of such a tensor.
  if (call.input("x").format() == Format::nd && call.text("data_format") == "NHWC") return call.unspecified();
  pool2d(call, Reduction::max);
}

void max_pool3d(Call& call) {
  const std::optional<Layout> layout = named_layout(call, call.input("x"), 3);
  const std::int64_t ceil_mode = call.integer("ceil_mode");
  if (!layout) return;
  if (ceil_mode != 0 && ceil_mode != 1) return call.unspecified();
  // The documentation fixes the N and C entries of ksize and strides, but not those of dilation.
  const Dims given = call.integers("dilation");
  const Dims dilation = given.size() == 5 ? layout->spatial(given) : given;
  const std::optional<Pooled> pooled =
      slide(call, *layout,
            {.kernel = per_spatial_axis(call.integers("ksize"), *layout, kAnyForm),
             .strides = per_spatial_axis(call.integers("strides"), *layout, kAnyForm),
             .dilations = per_spatial_axis(dilation, *layout, kAnyForm),
             .pads = per_side(call.integers("pads"), 3, kPerAxis),
             .mode = call.text("padding"),
             .ceil = ceil_mode == 1});
  if (!pooled) return;
  if (!exceeds_pads(pooled->window)) return call.unspecified();
  require_small_window(call, pooled->window);
  call.require("C8", call.input("x").format() != Format::nd,
               given == layout->image(1, 1, pooled->window.dilations));
  output_pooled(call, *layout, pooled->sizes);
}

void avg_pool3d(Call& call) {
  const std::optional<Layout> layout = named_layout(call, call.input("x"), 3);
  if (!layout) return;
  const std::optional<Pooled> pooled =
      slide(call, *layout,
            {.kernel = per_spatial_axis(call.integers("ksize"), *layout, kAnyForm),
             .strides = per_spatial_axis(call.integers("strides"), *layout, kAnyForm),
             .dilations = Dims{1, 1, 1},
             .pads = per_side(call.integers("pads"), 3, kAnyForm),
             .ceil = call.integer("ceil_mode") != 0});
  if (!pooled) return;
  require_small_window(call, pooled->window);
  call.require("C8", call.input("x").format() != Format::nd);
  output_pooled(call, *layout, pooled->sizes);
}

void max_pool_with_argmax(Call& call, std::optional<Layout> layout) {
  if (!layout) return;
  const DType index = call.dtype("dtype");
  call.require("C8", index == DType::int32 || index == DType::int64);
  const std::optional<Pooled> pooled =
      slide(call, *layout,
            {.kernel = per_spatial_axis(call.integers("ksize"), *layout, kPerSpatialAxis),
             .strides = per_spatial_axis(call.integers("strides"), *layout, kPerSpatialAxis),
             .dilations = per_spatial_axis(call.integers("dilation"), *layout, kPerSpatialAxis),
             .pads = per_side(call.integers("pads"), layout->spatial_rank(), kPerSpatialAxis),
             .ceil = call.integer("ceil_mode") != 0});
  if (!pooled) return;
  call.require("C7", pads_at_most_half(pooled->window));
  output_pooled(call, *layout, pooled->sizes);
  call.output("argmax", with_spatial(call.input("x"), *layout, pooled->sizes), index);
}

void image_to_columns(Call& call) {
  const Operand& x = call.input("x");
  const std::optional<Layout> layout = Layout::of(x.format(), 2);
  if (!layout || !layout->is_for_images() || x.rank() == 3) return call.unspecified();
  if (!call.require("C1", x.rank() == 4)) return;
  const std::optional<Pooled> pooled =
      slide(call, *layout,
            {.kernel = per_spatial_axis(call.integers("ksizes"), *layout, kPerSpatialAxis),
             .strides = per_spatial_axis(call.integers("strides"), *layout, kOneOrEach),
             .dilations = per_spatial_axis(call.integers("dilations"), *layout, kOneOrEach),
             .pads = per_side(call.integers("pads"), 2, kAnyForm),
             .mode = call.text("padding_mode")});
  if (!pooled) return;
  const Dim patch = layout->channels(x) * pooled->window.kernel.product();
  call.output("y", layout->image(layout->batch(x), patch, pooled->sizes), x.dtype());
}

constexpr Clause kLayout = semantic("C1", "data_format has the channels first or last, and x has its rank");
constexpr Clause kFits = semantic("C4", "No output size is negative");
constexpr Clause kNotEmpty = device("C5", "Neither x nor y is empty");
constexpr Clause kSmallWindow =
    device("C7", "The kernel has at most 255 elements and exceeds each pad, and strides are at most 63");
constexpr Clause kOwnFormat = device("C8", "x's format is not ND");

const Family kMaxPoolV3{
    .operators = {"MaxPoolV3(x, ksize: [int], strides: [int], padding_mode: string = \"CALCULATED\", "
                  "pads: [int] = [0,0,0,0], data_format: string = \"NCHW\", global_pooling: bool = false, "
                  "ceil_mode: bool = false) -> y"},
    .constraints =
        {
            kLayout,
            semantic("C2", "ksize and strides are 4 positive numbers, with 1 for N and C"),
            semantic("C3", "padding_mode is SAME, VALID, or CALCULATED with 4 pads, none negative"),
            kFits,
            kNotEmpty,
            kPoolAttributes,
            kSmallWindow,
            kOwnFormat,
        },
    .rule = max_pool2d,
    .examples =
        {
            "(x=float16[2,3,8,9]@NCHW, ksize=[1,1,3,2], strides=[1,1,2,1], pads=[1,2,0,1])",
            ("(x=float32[2,8,9,3]@NHWC, ksize=[1,3,2,1], strides=[1,2,2,1], pads=[0,0,1,0], "
             "data_format=\"NHWC\", ceil_mode=true)"),
            "(x=float16[2,3,8,9]@NCHW, ksize=[1,1,3,2], strides=[1,1,3,2], padding_mode=\"SAME\")",
            ("(x=float16[2,8,9,3]@NHWC, ksize=[1,2,3,1], strides=[1,1,2,1], padding_mode=\"VALID\", "
             "data_format=\"NHWC\")"),
            "(x=float32[2,3,8,9]@NCHW, ksize=[1,1,1,1], strides=[1,1,1,1], global_pooling=true)",
        },
};

const Family kAvgPoolV2{
    .operators = {"AvgPoolV2(x: {float16 float32 bfloat16 float64}, ksize: [int], strides: [int], "
                  "padding_mode: string = \"CALCULATED\", pads: [int] = [0,0,0,0], "
                  "data_format: string = \"NCHW\", global_pooling: bool = false, ceil_mode: bool = false, "
                  "exclusive: bool = true, divisor_override: int = 0) -> y"},
    .constraints = kMaxPoolV3.constraints,
    .rule = [](Call& call) { pool2d(call, Reduction::average); },
    .examples = kMaxPoolV3.examples,
};

const Family kMaxPool3D{
    .operators = {"MaxPool3D(x: {float16 float32 bfloat16}, ksize: [int], strides: [int], padding: string, "
                  "pads: [int] = [0,0,0,0,0,0], dilation: [int] = [1,1,1,1,1], ceil_mode: int = 0, "
                  "data_format: string = \"NDHWC\") -> y"},
    .constraints =
        {
            kLayout,
            semantic("C2",
                     "ksize, strides and dilation have 1, 3 or 5 entries, positive for D, H and W, and the "
                     "first two have 1 for N and C"),
            semantic("C3", "padding is SAME, VALID, or CALCULATED with 6 pads, none negative"),
            kFits,
            kNotEmpty,
            kPoolAttributes,
            kSmallWindow,
            device("C8", "x's format is not ND, and dilation has 5 entries, with 1 for N and C"),
        },
    .rule = max_pool3d,
    .examples =
        {
            "(x=float16[2,7,8,9,3]@NDHWC, ksize=[1,2,3,1,1], strides=[1,1,2,3,1], padding=\"VALID\")",
            "(x=float32[2,3,7,8,9]@NCDHW, ksize=[1,1,2,3,2], strides=[1,1,2,1,3], padding=\"CALCULATED\", "
            "pads=[1,0,2,1,0,1], dilation=[1,1,2,1,1], ceil_mode=1, data_format=\"NCDHW\")",
            "(x=float16[2,7,8,9,3]@NDHWC, ksize=[2,3,1], strides=[1,2,3], padding=\"CALCULATED\", "
            "pads=[1,1,0,2,0,0])",
            "(x=float16[2,3,7,8,9]@NCDHW, ksize=[3], strides=[2], padding=\"SAME\", data_format=\"NCDHW\")",
        },
};

const Family kAvgPool3D{
    .operators = {"AvgPool3D(x: {float16 float32 bfloat16}, ksize: [int], strides: [int], pads: [int], "
                  "ceil_mode: bool = false, count_include_pad: bool = true, divisor_override: int = 0, "
                  "data_format: string = \"NDHWC\") -> y"},
    .constraints =
        {
            kLayout,
            semantic("C2", "ksize and strides are 1, 3 or 5 positive numbers, with 1 for N and C"),
            semantic("C3", "There are 1, 3 or 6 pads, none negative"),
            kFits,
            kNotEmpty,
            kPoolAttributes,
            kSmallWindow,
            kOwnFormat,
        },
    .rule = avg_pool3d,
    .examples =
        {
            "(x=float16[2,7,8,9,3]@NDHWC, ksize=[1,2,3,1,1], strides=[1,1,2,3,1], pads=[1,0,2,1,0,0])",
            "(x=float32[2,3,7,8,9]@NCDHW, ksize=[2,3,2], strides=[2,1,3], pads=[1,1,0], ceil_mode=true, "
            "data_format=\"NCDHW\")",
            "(x=float16[2,7,8,9,3]@NDHWC, ksize=[3], strides=[2], pads=[1], count_include_pad=false)",
        },
};

const Family kMaxPoolWithArgmax{
    .operators = {"MaxPoolWithArgmaxV3(x: {float16 float32 bfloat16}, ksize: [int], strides: [int], "
                  "pads: [int], dtype: int = 3, dilation: [int] = [1,1], ceil_mode: bool = false, "
                  "data_format: string = \"NCHW\") -> y, argmax"},
    .constraints =
        {
            kLayout,
            semantic("C2", "ksize, strides and dilation have a positive number for each spatial axis"),
            semantic("C3", "There is a pad for each spatial axis, none negative"),
            kFits,
            kNotEmpty,
            kPoolAttributes,
            device("C7", "No pad exceeds half the kernel"),
            semantic("C8", "dtype is 3 (int32) or 9 (int64)"),
        },
    .rule = [](Call& call) { max_pool_with_argmax(call, named_layout(call, call.input("x"), 2)); },
    .examples =
        {
            "(x=float16[2,3,8,9]@NCHW, ksize=[3,2], strides=[2,1], pads=[1,0])",
            "(x=float32[2,8,9,3]@NHWC, ksize=[2,3], strides=[2,3], pads=[1,1], dtype=9, dilation=[2,1], "
            "ceil_mode=true, data_format=\"NHWC\")",
        },
};

const Family kMaxPool3DWithArgmax{
    .operators = {"MaxPool3DWithArgmaxV2(x: {float16 float32 bfloat16}, ksize: [int], strides: [int], "
                  "pads: [int], dilation: [int] = [1,1,1], ceil_mode: bool = false, "
                  "data_format: string = \"NCDHW\", dtype: int = 3) -> y, argmax"},
    .constraints = kMaxPoolWithArgmax.constraints,
    .rule = [](Call& call) { max_pool_with_argmax(call, named_layout(call, call.input("x"), 3)); },
    .examples =
        {
            "(x=float16[2,3,7,8,9]@NCDHW, ksize=[1,3,2], strides=[3,2,1], pads=[0,1,0])",
            "(x=float32[2,7,8,9,3]@NDHWC, ksize=[2,2,3], strides=[1,2,3], pads=[0,1,1], dilation=[1,2,1], "
            "ceil_mode=true, data_format=\"NDHWC\", dtype=9)",
        },
};

const Family kIm2col{
    .operators = {"Im2col(x, ksizes: [int], strides: [int] = [1], dilations: [int] = [1], "
                  "padding_mode: string = \"CALCULATED\", pads: [int] = [0]) -> y"},
    .constraints =
        {
            semantic("C1", "x has the rank of its format"),
            semantic("C2", "ksizes is 2 positive numbers, and strides and dilations are 1 or 2"),
            semantic("C3", "padding_mode is SAME, VALID, or CALCULATED with 1, 2 or 4 pads, none negative"),
            kFits,
            kNotEmpty,
            kPoolAttributes,
        },
    .rule = image_to_columns,
    .examples =
        {
            "(x=float16[2,3,8,9]@NCHW, ksizes=[3,2], strides=[2,1], dilations=[1,2], pads=[1,2,0,1])",
            "(x=float32[2,8,9,3]@NHWC, ksizes=[2,3], strides=[2], pads=[1,2])",
            "(x=float16[2,3,8,9]@NCHW, ksizes=[2,2], pads=[1])",
            "(x=float16[2,3,8,9]@NCHW, ksizes=[3,2], strides=[3,2], padding_mode=\"SAME\")",
            "(x=float16[2,8,9,3]@NHWC, ksizes=[1,2], dilations=[2], padding_mode=\"VALID\")",
        },
};

}  // namespace
}  // namespace infercheck::reference
