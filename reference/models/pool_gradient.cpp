// Gradients of pools: the result has the forward input's shape, and what flows back the forward output's.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/pool_gradient.cases.
#include "reference/models/indexing.h"
#include "reference/models/window.h"

namespace infercheck::reference {
namespace {

constexpr DTypeSet kKernelDTypes{DType::float16, DType::float32, DType::bfloat16};

/// What the forward pool read and wrote.
struct Forward {
  /// If only its shape is given, it has the gradient's dtype and format.
  Operand x;
  /// The operator's inputs 1 to `last` have the output's shape.
  int last = 2;
  bool last_is_argmax = false;
};

Forward from_shape_input(Call& call) {
  if (call.input(0).format() != Format::nd) call.unspecified();
  Operand x = call.input(1);
  static_cast<Dims&>(x) = shape_values(call, "C1", call.input(0));
  return {.x = x, .last = 1};
}

std::optional<Layout> layout_of(Call& call, const Forward& forward, std::int64_t spatial_rank) {
  const std::optional<Layout> layout = named_layout(call, forward.x, spatial_rank);
  for (int port = 1; layout && port <= forward.last; ++port) {
    if (!agrees(call.input(port), *layout)) call.unspecified();
  }
  return layout;
}

/// The rule of them all, given the shape of the forward output.
void flow_back(Call& call, const Forward& forward, Dims pooled) {
  const Operand& x = forward.x;
  bool one_dtype = true;
  for (int port = 1; port <= forward.last; ++port) {
    const Operand& input = call.input(port);
    if (!call.require("C4", input.rank() == pooled.rank())) return;
    call.require("C4", input == pooled);
    one_dtype = one_dtype && (input.dtype() == x.dtype() || (port == 2 && forward.last_is_argmax));
    call.require("C5", one_dtype, kKernelDTypes.contains(x.dtype()), input.format() == x.format());
  }
  call.output(0, x, one_dtype ? std::optional(x.dtype()) : std::nullopt);
}

void require_laid_out(Call& call, const Forward& forward) {
  call.require("C8", forward.x.format() != Format::nd, forward.x.all_positive(),
               call.input(1).all_positive());
}

Dims pooled_shape(Dims x, Layout layout, const Window& window, const Pool& pool) {
  return with_spatial(x, layout, window.counts(layout.spatial(x), pool.rounding()));
}

bool has_lengths(Call& call, std::int64_t length) {
  return call.integers("ksize").size() == length && call.integers("strides").size() == length;
}

Condition is_small(const Window& window) {
  return both(window.kernel.all_within(1, 255), window.strides.all_within(1, 63));
}

/// TensorFlow's pools, which have no pads of their own.
void same_or_valid(Call& call, const Forward& forward, Forms forms) {
  const std::optional<Layout> layout = layout_of(call, forward, 2);
  if (!layout) return;
  Pool pool = plain_pool(call, *layout, forms);
  pool.mode = call.text("padding");
  if (!call.require("C3", is_one_of(pool.mode, {"SAME", "VALID"}))) return;
  const std::optional<Window> window = read_window(call, *layout, pool);
  if (!window) return;
  require_laid_out(call, forward);
  flow_back(call, forward, pooled_shape(forward.x, *layout, *window, pool));
}

void max_pool_with_argmax_gradient(Call& call) {
  call.require("C7", has_lengths(call, 4), call.integer("include_batch_in_index") == 0);
  same_or_valid(call, {.x = call.input(0), .last_is_argmax = true}, kAnyForm);
}

/// The golden scripts cut down a window that overhangs and keep one that starts past the image; PyTorch
/// refuses the first and drops the second.
Condition is_disputed(const Pool& pool, const Window& window, Dims sizes) {
  if (pool.mode == "SAME") return false;
  Condition disputed = pool.rounding() == Rounding::up ? drops_a_window(window, sizes) : false;
  for (std::int64_t axis = 0; axis < sizes.size(); ++axis) {
    disputed = either(disputed, window.travel(sizes[axis], axis) < 0);
  }
  return disputed;
}

/// The pools with `padding_mode` and `global_pooling`. Gives the window, if it is well formed.
std::optional<Window> in_any_mode(Call& call, const Forward& forward, Forms forms) {
  const std::optional<Layout> layout = layout_of(call, forward, 2);
  if (!layout) return std::nullopt;
  Pool pool = pool_in_any_mode(call, *layout, forms);
  const bool global = call.integer("global_pooling") != 0;
  if (global) {
    call.require("C6", pool.kernel && pool.pads);
    pool.kernel = pool.kernel.value_or(Dims{1, 1});
    pool.pads = pool.pads.value_or(Dims::repeat(0, 4));
  }
  const std::optional<Window> window = read_window(call, *layout, pool);
  if (!window) return std::nullopt;
  const Dims x = forward.x;
  if (!global && is_disputed(pool, *window, layout->spatial(x))) call.unspecified();
  flow_back(call, forward,
            global ? with_spatial(x, *layout, {1, 1}) : pooled_shape(x, *layout, *window, pool));
  return window;
}

void avg_pool_v2_gradient(Call& call) {
  // Its documentation does not confine ceil_mode to CALCULATED, as MaxPoolV3Grad's does.
  if (call.integer("ceil_mode") != 0 && call.text("padding_mode") == "VALID") return call.unspecified();
  const Forward forward = from_shape_input(call);
  const std::optional<Window> window = in_any_mode(call, forward, kAnyForm);
  if (!window) return;
  require_laid_out(call, forward);
  call.require("C7", has_lengths(call, 4), pads_at_most_half(*window),
               Dim(call.integer("divisor_override")).within(-255, 255));
}

void max_pool_v3_gradient(Call& call) {
  const std::optional<Window> window = in_any_mode(call, {.x = call.input(0)}, kPerAxis);
  if (!window) return;
  call.require("C7", is_small(*window), exceeds_pads(*window), call.integer("global_pooling") == 0,
               call.input(0).dtype() != DType::bfloat16);
}

void max_pool3d_gradient(Call& call) {
  const Forward forward{.x = call.input(0)};
  const std::optional<Layout> layout = layout_of(call, forward, 3);
  if (!layout) return;
  Pool pool = plain_pool(call, *layout, kAnyForm);
  pool.pads = per_side(call.integers("pads"), 3, {.per_spatial_axis = true, .per_axis = true});
  pool.mode = call.text("padding");
  const std::optional<Window> window = read_window(call, *layout, pool);
  if (!window) return;
  call.require("C7", has_lengths(call, 5), call.integers("pads").size() == 6, pool.mode != "CALCULATED",
               layout->name() == "NCDHW");
  require_laid_out(call, forward);
  flow_back(call, forward, pooled_shape(forward.x, *layout, *window, pool));
}

/// PyTorch's pools, which always have pads, and whose strides are the kernel if there are none.
Pool padded_pool(Call& call, Layout layout, Forms forms) {
  Pool pool = plain_pool(call, layout, forms);
  if (call.integers("strides").size() == 0) pool.strides = pool.kernel;
  pool.pads = per_side(call.integers("pads"), layout.spatial_rank(), forms);
  pool.ceil = call.integer("ceil_mode") != 0;
  return pool;
}

void avg_pool3d_gradient(Call& call) {
  const Forward forward = from_shape_input(call);
  const std::optional<Layout> layout = layout_of(call, forward, 3);
  if (!layout) return;
  const Pool pool = padded_pool(call, *layout, kAnyForm);
  const std::optional<Window> window = read_window(call, *layout, pool);
  if (!window) return;
  const Dims pooled = pooled_shape(forward.x, *layout, *window, pool);
  // The documentation has orig_input_shape in the order NCDHW whatever data_format says. TensorFlow and the
  // golden script do not, so a case that fits only that reading is left open.
  const Dims reordered = layout->image(forward.x[0], forward.x[1], forward.x.from(2));
  const Operand& grads = call.input("grads");
  if (!call.require("C4", grads.rank() == 5)) return;
  if (!(grads == pooled).possible() &&
      (grads == pooled_shape(reordered, *layout, *window, pool)).possible()) {
    return call.unspecified();
  }
  call.require("C7", has_lengths(call, 3), call.integers("pads").size() == 3, is_small(*window),
               pads_at_most_half(*window), layout->name() == "NDHWC");
  for (std::int64_t axis = 0; axis < 3; ++axis) {
    call.require("C7", window->kernel[axis] <= layout->spatial(forward.x)[axis]);
  }
  require_laid_out(call, forward);
  flow_back(call, forward, pooled);
}

std::optional<Window> through_argmax(Call& call, std::int64_t spatial_rank) {
  const Forward forward{.x = call.input(0), .last_is_argmax = true};
  const std::optional<Layout> layout = layout_of(call, forward, spatial_rank);
  if (!layout) return std::nullopt;
  Pool pool = padded_pool(call, *layout, kOneOrEach);
  pool.dilations = per_spatial_axis(call.integers("dilation"), *layout, kOneOrEach);
  const std::optional<Window> window = read_window(call, *layout, pool);
  if (!window) return std::nullopt;
  const std::int64_t most = call.input("argmax").dtype() == DType::int64 ? kMaxSize : INT32_MAX;
  call.require("C7", pads_at_most_half(*window), layout->spatial(forward.x).product() <= most);
  require_laid_out(call, forward);
  flow_back(call, forward, pooled_shape(forward.x, *layout, *window, pool));
  return window;
}

void max_pool_with_argmax_v3_gradient(Call& call) {
  const std::optional<Window> window = through_argmax(call, 2);
  if (!window) return;
  call.require("C9", has_lengths(call, 2), call.integers("pads").size() == 2, window->pads.all_positive(),
               call.integers("dilation").size() == 2, call.dtype("dtype") == call.input("argmax").dtype());
}

void max_pool3d_with_argmax_gradient(Call& call) {
  const std::optional<Window> window = through_argmax(call, 3);
  if (!window) return;
  call.require("C9", call.text("data_format") == "NCDHW", call.input("argmax").dtype() == DType::int32,
               window->dilations.all_within(1, 1));
}

constexpr Clause kGradientLayout =
    semantic("C1", "data_format is an image's layout, and the forward input fits it");
constexpr Clause kFourSteps = semantic("C2", "ksize and strides are 4 positive numbers, with 1 for N and C");
constexpr Clause kAnySteps = semantic(
    "C2", "ksize and strides are positive: one for all, one for each spatial axis, or 1 for N and C too");
constexpr Clause kDilatedSteps =
    semantic("C2", "ksize, strides and dilation are positive, one for all or each; strides may be empty");
constexpr Clause kTwoModes = semantic("C3", "padding is SAME or VALID");
constexpr Clause kThreeModes =
    semantic("C3", "padding_mode is SAME, VALID, or CALCULATED with 4 pads, none negative");
constexpr Clause kEvenPads = semantic("C3", "There is one pad for all axes or for each, none negative");
constexpr Clause kPooled = semantic("C4", "The gradient, and any output or argmax, have the pooled shape");
constexpr Clause kLikeForward = device("C5", "The images share a format and a 16- or 32-bit float dtype");
constexpr Clause kIndexable =
    device("C7", "No pad exceeds half the kernel, and argmax can index each element of a channel");
constexpr Clause kLaidOut = device("C8", "No image is empty or has the format ND");

const Family kMaxPoolGrad{
    .operators = {"MaxPoolGrad(x1, x2, grad, ksize: [int], strides: [int], padding: string, "
                  "data_format: string = \"NHWC\") -> y"},
    .constraints = {kGradientLayout, kFourSteps, kTwoModes, kPooled, kLikeForward, kPoolAttributes, kLaidOut},
    .rule = [](Call& call) { same_or_valid(call, {.x = call.input(0)}, kPerAxis); },
    .examples = {"($0=float16[2,8,9,3]@NHWC, $1=float16[2,3,8,3]@NHWC, $2=float16[2,3,8,3]@NHWC, "
                 "ksize=[1,3,2,1], strides=[1,2,1,1], padding=\"VALID\")",
                 "($0=float32[2,3,8,9]@NCHW, $1=float32[2,3,4,5]@NCHW, $2=float32[2,3,4,5]@NCHW, "
                 "ksize=[1,1,3,2], strides=[1,1,2,2], padding=\"SAME\", data_format=\"NCHW\")"},
};

const Family kMaxPoolGradWithArgmax{
    .operators = {"MaxPoolGradWithArgmax(x: {float16 float32 bfloat16}, grad: {float16 float32 bfloat16}, "
                  "argmax: {int32 int64}, ksize: [int], strides: [int], padding: string, "
                  "include_batch_in_index: bool = false, data_format: string = \"NHWC\") -> y"},
    .constraints = {kGradientLayout, kAnySteps, kTwoModes, kPooled, kLikeForward, kPoolAttributes,
                    device("C7", "ksize and strides have 4 entries, and include_batch_in_index is false"),
                    kLaidOut},
    .rule = max_pool_with_argmax_gradient,
    .examples = {"(x=float16[2,8,9,3]@NHWC, grad=float16[2,3,8,3]@NHWC, argmax=int32[2,3,8,3]@NHWC, "
                 "ksize=[1,3,2,1], strides=[1,2,1,1], padding=\"VALID\")",
                 "(x=float32[2,3,8,9]@NCHW, grad=float32[2,3,4,5]@NCHW, argmax=int64[2,3,4,5]@NCHW, "
                 "ksize=[1,1,3,2], strides=[1,1,2,2], padding=\"SAME\", data_format=\"NCHW\")"},
};

const Family kAvgPoolGrad{
    .operators =
        {"AvgPoolGrad(orig_input_shape: const {int32}, input_grad: {float16 float32 float64 bfloat16}, "
         "ksize: [int], strides: [int], padding: string, data_format: string = \"NHWC\") -> out_grad"},
    .constraints = {kGradientLayout, kAnySteps, kTwoModes, kPooled, kLikeForward, kPoolAttributes, kLaidOut},
    .rule = [](Call& call) { same_or_valid(call, from_shape_input(call), kAnyForm); },
    .examples =
        {"($0=int32[4]{2,8,9,3}, $1=float16[2,3,8,3]@NHWC, ksize=[1,3,2,1], strides=[1,2,1,1], "
         "padding=\"VALID\")",
         "($0=int32[4]{2,3,8,9}, $1=float32[2,3,4,5]@NCHW, ksize=[3,2], strides=[2], padding=\"SAME\", "
         "data_format=\"NCHW\")"},
};

const Family kAvgPoolV2Grad{
    .operators =
        {"AvgPoolV2Grad(orig_input_shape: const {int32}, input_grad: {float16 float32 float64 bfloat16}, "
         "ksize: [int], strides: [int], padding_mode: string = \"CALCULATED\", pads: [int] = [0,0,0,0], "
         "data_format: string = \"NCHW\", global_pooling: bool = false, ceil_mode: bool = false, "
         "exclusive: bool = true, divisor_override: int = 0) -> out_grad"},
    .constraints = {kGradientLayout, kAnySteps, kThreeModes, kPooled, kLikeForward, kPoolAttributes,
                    device("C7",
                           "The lists have 4 entries, pads <= ksize / 2, and |divisor_override| <= 255"),
                    kLaidOut},
    .rule = avg_pool_v2_gradient,
    .examples = {("($0=int32[4]{2,3,8,9}, $1=float16[2,3,4,9]@NCHW, ksize=[1,1,3,2], strides=[1,1,2,1], "
                  "pads=[1,1,0,1])"),
                 ("($0=int32[4]{2,8,9,3}, $1=float32[2,4,5,3]@NHWC, ksize=[1,3,2,1], strides=[1,2,2,1], "
                  "data_format=\"NHWC\", ceil_mode=true)"),
                 ("($0=int32[4]{2,3,8,9}, $1=float16[2,3,4,5]@NCHW, ksize=[1,1,3,2], strides=[1,1,2,2], "
                  "padding_mode=\"SAME\")"),
                 ("($0=int32[4]{2,8,9,3}, $1=float16[2,7,4,3]@NHWC, ksize=[1,2,3,1], strides=[1,1,2,1], "
                  "padding_mode=\"VALID\", data_format=\"NHWC\")"),
                 ("($0=int32[4]{2,3,8,9}, $1=float32[2,3,1,1]@NCHW, ksize=[1,1,1,1], strides=[1,1,1,1], "
                  "global_pooling=true)")},
};

const Family kMaxPoolV3Grad{
    .operators =
        {"MaxPoolV3Grad(orig_input, orig_output, grad, ksize: [int], strides: [int], "
         "padding_mode: string = \"CALCULATED\", pads: [int] = [0,0,0,0], data_format: string = \"NCHW\", "
         "global_pooling: bool = false, ceil_mode: bool = false) -> out_grad"},
    .constraints = {kGradientLayout, kFourSteps, kThreeModes, kPooled, kLikeForward, kPoolAttributes,
                    device("C7",
                           "ksize is at most 255 and exceeds each pad, strides are at most 63, "
                           "global_pooling is false, and the dtype is not bfloat16")},
    .rule = max_pool_v3_gradient,
    .examples =
        {"($0=float16[2,3,8,9]@NCHW, $1=float16[2,3,5,9]@NCHW, $2=float16[2,3,5,9]@NCHW, ksize=[1,1,3,2], "
         "strides=[1,1,2,1], pads=[1,2,0,1])",
         "($0=float32[2,8,9,3], $1=float32[2,4,5,3], $2=float32[2,4,5,3], ksize=[1,3,2,1], "
         "strides=[1,2,2,1], data_format=\"NHWC\", ceil_mode=true)",
         "($0=float16[2,3,8,9], $1=float16[2,3,4,5], $2=float16[2,3,4,5], ksize=[1,1,3,2], "
         "strides=[1,1,2,2], padding_mode=\"SAME\")",
         "($0=float16[2,8,9,3]@NHWC, $1=float16[2,7,4,3]@NHWC, $2=float16[2,7,4,3]@NHWC, ksize=[1,2,3,1], "
         "strides=[1,1,2,1], padding_mode=\"VALID\", data_format=\"NHWC\")"},
};

const Family kMaxPool3DGrad{
    .operators =
        {"MaxPool3DGrad(orig_x, orig_y, grads, ksize: [int], strides: [int], padding: string = \"SAME\", "
         "pads: [int], data_format: string = \"NDHWC\") -> y"},
    .constraints = {kGradientLayout, kAnySteps,
                    semantic("C3", "padding is SAME, VALID, or CALCULATED with 3 or 6 pads, none negative"),
                    kPooled, kLikeForward, kPoolAttributes,
                    device("C7",
                           "The layout is NCDHW, the lists have 5, 5 and 6 entries, and pads go unused"),
                    kLaidOut},
    .rule = max_pool3d_gradient,
    .examples = {"($0=float16[2,3,7,8,9]@NCDHW, $1=float16[2,3,7,4,3]@NCDHW, $2=float16[2,3,7,4,3]@NCDHW, "
                 "ksize=[1,1,2,3,2], strides=[1,1,1,2,3], pads=[0,0,0,0,0,0], data_format=\"NCDHW\")",
                 "($0=float32[2,3,7,8,9]@NCDHW, $1=float32[2,3,3,6,4]@NCDHW, $2=float32[2,3,3,6,4]@NCDHW, "
                 "ksize=[1,1,2,3,2], strides=[1,1,2,1,2], padding=\"VALID\", pads=[0,0,0,0,0,0], "
                 "data_format=\"NCDHW\")"},
};

const Family kAvgPool3DGrad{
    .operators =
        {"AvgPool3DGrad(orig_input_shape: const {int32}, grads: {float16 float32 bfloat16}, ksize: [int], "
         "strides: [int], pads: [int], ceil_mode: bool = false, count_include_pad: bool = true, "
         "divisor_override: int = 0, data_format: string = \"NDHWC\") -> output"},
    .constraints =
        {kGradientLayout, kAnySteps, semantic("C3", "There are 1, 3 or 6 pads, none negative"), kPooled,
         kLikeForward, kPoolAttributes,
         device("C7",
                "The lists have 3 entries, ksize is at most 255 and the image's size, strides at most "
                "63, pads at most half the kernel, and the layout is NDHWC"),
         kLaidOut},
    .rule = avg_pool3d_gradient,
    .examples = {"($0=int32[5]{2,7,8,9,3}, $1=float16[2,6,4,3,3]@NDHWC, ksize=[2,3,1], strides=[1,2,3], "
                 "pads=[0,1,0])",
                 "($0=int32[5]{2,7,8,9,3}, $1=float32[2,4,6,4,3]@NDHWC, ksize=[2,3,2], strides=[2,1,3], "
                 "pads=[1,0,1], ceil_mode=true)"},
};

const Family kMaxPoolGradWithArgmaxV3{
    .operators = {"MaxPoolGradWithArgmaxV3(x: {float16 float32 bfloat16}, grad: {float16 float32 bfloat16}, "
                  "argmax: {int32 int64}, ksize: [int], strides: [int], pads: [int], dtype: int = 3, "
                  "dilation: [int] = [1,1], ceil_mode: bool = false, data_format: string = \"NCHW\") -> y"},
    .constraints = {kGradientLayout, kDilatedSteps, kEvenPads, kPooled, kLikeForward, kPoolAttributes,
                    kIndexable, kLaidOut,
                    device("C9", "The lists have 2 entries, no pad is 0, and dtype is that of argmax")},
    .rule = max_pool_with_argmax_v3_gradient,
    .examples =
        {"(x=float16[2,3,8,9]@NCHW, grad=float16[2,3,4,10]@NCHW, argmax=int32[2,3,4,10]@NCHW, ksize=[3,2], "
         "strides=[2,1], pads=[1,1])",
         "(x=float32[2,8,9,3]@NHWC, grad=float32[2,5,4,3]@NHWC, argmax=int64[2,5,4,3]@NHWC, ksize=[2,3], "
         "strides=[2,3], pads=[1,1], dtype=9, dilation=[2,1], ceil_mode=true, data_format=\"NHWC\")"},
};

const Family kMaxPool3DGradWithArgmax{
    .operators =
        {"MaxPool3DGradWithArgmax(x: {float16 float32 bfloat16}, grad: {float16 float32 bfloat16}, "
         "argmax: {int32 int64}, ksize: [int], strides: [int], pads: [int], dilation: [int] = [1,1,1], "
         "ceil_mode: bool = false, data_format: string = \"NCDHW\") -> y"},
    .constraints = {kGradientLayout, kDilatedSteps, kEvenPads, kPooled, kLikeForward, kPoolAttributes,
                    kIndexable, kLaidOut,
                    device("C9",
                           "On Atlas A2 and A3, the layout is NCDHW, argmax is int32, and dilation is 1",
                           kAtlasA2A3)},
    .rule = max_pool3d_with_argmax_gradient,
    .examples = {"(x=float16[2,3,7,8,9]@NCDHW, grad=float16[2,3,3,4,8]@NCDHW, argmax=int32[2,3,3,4,8]@NCDHW, "
                 "ksize=[1,3,2], strides=[3,2,1], pads=[0,1,0]) on Ascend910B",
                 "(x=float32[2,7,8,9,3]@NDHWC, grad=float32[2,4,5,5,3]@NDHWC, argmax=int64[2,4,5,5,3]@NDHWC, "
                 "ksize=[2], strides=[], pads=[1], dilation=[1,2,1], ceil_mode=true, data_format=\"NDHWC\")"},
};

}  // namespace
}  // namespace infercheck::reference
