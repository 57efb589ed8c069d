// The end of routing: each token is the weighted sum of the rows that its experts made of it.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::finalize_routing {
namespace {

/// Gives the number of experts, which only the bias shows.
Dim require_bias(Call& call, Dim hidden) {
  const Operand& bias = ranked(call, "C4", "bias", 2);
  insist(call, "C4", bias[1] == hidden);
  return bias[0];
}

void combine(Call& call) {
  const Operand& rows = ranked(call, "C1", "expanded_x", 2);
  const Operand& scales = ranked(call, "C2", "scales", 2);
  const Dims y{scales[0], rows[1]};
  require_shape(call, "C1", "expanded_row_idx", {rows[0]});
  require_shape(call, "C2", "expanded_expert_idx", scales);
  insist(call, "C2", scales.product() == rows[0]);
  require_shape(call, "C3", "x1", y);
  require_shape(call, "C3", "x2", y);
  call.require("L3", require_bias(call, rows[1]) >= scales[1]);
  limit_plain(call, {"expanded_x", "x1", "x2", "bias", "scales", "expanded_row_idx", "expanded_expert_idx"});
  call.output("y", y, shared_dtype(call, {"expanded_x", "x1", "x2", "bias", "scales"}));
}

/// Gives [tokens, K]. Beside scales, a k of 1 is only the default, except for float4.
Dims read_choices(Call& call, Dim routes, bool float4) {
  const std::int64_t k = call.integer("k");
  call.require("L3", k >= 1);
  if (float4 || !call.input("scales").present()) {
    const Dims choices{count_tokens(call, "C2", routes, k), k};
    require_shape(call, "C2", "scales", choices);
    return choices;
  }
  const Operand& scales = ranked(call, "C2", "scales", 2);
  insist(call, "C2", both(scales.product() == routes, either(k <= 1, scales[1] == k)));
  return scales;
}

void require_block_scales(Call& call, const Operand& rows) {
  constexpr std::int64_t kPairedBlock = 64;
  require_shape(call, "C6", "expanded_x_scale",
                {rows.without(-1).product(), ceil_div(rows[-1], kPairedBlock), 2});
}

/// None of these bears on the output's shape.
void limit_special_experts(Call& call) {
  for (const Name port : {Name("x"), Name("alpha1"), Name("alpha2"), Name("v")}) {
    call.require("L4", !call.input(port).present());
  }
  call.require("L4", call.integers("zero_expert_range").size() == 0,
               call.integers("copy_expert_range").size() == 0,
               call.integers("constant_expert_range").size() == 0);
}

/// Weights of another dtype are documented for some chips, and leave the output's alone.
void limit_weights(Call& call, DType dtype) {
  const Operand& scales = call.input("scales");
  call.require("L2", !scales.present() || scales.dtype() == dtype);
}

void combine_v2(Call& call) {
  const Operand& rows = call.input("expanded_x");
  // Only a line of the REG_OP comment mentions it, and gives no output.
  if (rows.dtype() == DType::hifloat4) return call.unspecified();
  const bool float4 = rows.dtype() == DType::float4_e2m1;
  const std::int64_t mode = call.integer("drop_pad_mode");
  insist(call, "C5", Dim(mode).within(0, 3));
  const bool padded = mode % 2 == 1;
  insist(call, "C1", rows.rank() == (padded ? 3 : 2));
  const Dim routes = ranked(call, "C1", "expanded_row_idx", 1)[0];
  const Dims choices = read_choices(call, routes, float4);
  const Dims y{choices[0], rows[-1]};
  require_shape(call, "C2", "expert_idx", choices);
  require_shape(call, "C3", "x1", y);
  require_shape(call, "C3", "x2", y);
  if (call.input("bias").present()) {
    insist(call, "C4", call.input("expert_idx").present());
    const Dim experts = require_bias(call, rows[-1]);
    call.require("L3", experts >= choices[1], either(!padded, experts == rows[0]));
  }
  insist(call, "C6", !float4 || call.input("expanded_x_scale").present());
  if (float4) require_block_scales(call, rows);

  limit_plain(call, {"expanded_x", "expanded_row_idx", "x1", "x2", "bias", "scales", "expert_idx"});
  call.require("L3", padded ? rows[0] >= choices[1] : rows[0] == routes,
               call.input("x1").present() || !call.input("x2").present());
  limit_special_experts(call);
  call.require("L5", !float4 && !call.input("expanded_x_scale").present());
  if (float4) return call.output("y", y, DType::bfloat16);
  limit_weights(call, rows.dtype());
  call.output("y", y, shared_dtype(call, {"expanded_x", "x1", "x2", "bias"}));
}

/// The shape of expanded_x without its last dim.
Dims gradient_slots(Call& call, Dim routes) {
  const std::int64_t mode = call.integer("drop_pad_mode");
  // The forward operator has these, and the gradient's documents pass over them.
  if (is_among(mode, {2, 3})) call.unspecified();
  insist(call, "C5", is_among(mode, {0, 1}));
  if (mode == 0) return {capped(routes, call.integer("active_num"))};
  const Dims slots{call.integer("expert_num"), call.integer("expert_capacity")};
  insist(call, "C5", slots.all_within(0, kMaxSize));
  call.require("L3", slots.all_positive());
  return slots;
}

void combine_gradient(Call& call) {
  const Operand& gradient = ranked(call, "C1", "grad_y", 2);
  const Dim routes = ranked(call, "C1", "expanded_row_idx", 1)[0];
  const Operand& scales = call.input("scales");
  const Dims choices{gradient[0], scales.present() ? ranked(call, "C2", "scales", 2)[1] : 1};
  require_shape(call, "C2", "scales", choices);
  require_shape(call, "C2", "expert_idx", choices);
  insist(call, "C2", choices.product() == routes);
  const Dims rows = gradient_slots(call, routes) + Dims{gradient[1]};
  insist(call, "C3", call.input("expanded_x").present() || !scales.present());
  require_shape(call, "C3", "expanded_x", rows);
  if (call.input("bias").present()) {
    insist(call, "C4", call.input("expert_idx").present());
    const Dim experts = require_bias(call, gradient[1]);
    if (rows.size() == 3) insist(call, "C4", experts == rows[0]);
  }

  limit_plain(call, {"grad_y", "expanded_row_idx", "expanded_x", "scales", "expert_idx", "bias"});
  limit_weights(call, gradient.dtype());
  const std::optional<DType> dtype = shared_dtype(call, {"grad_y", "expanded_x", "bias"});
  call.output("grad_expanded_x", rows, dtype);
  if (scales.present()) call.output("grad_scales", choices, scales.dtype() == dtype ? dtype : std::nullopt);
}

constexpr Clause kResiduals = semantic("C3", "x1 and x2 are [tokens, H]");

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeFinalizeRouting.
const Family kCombination{
    .operators =
        {"MoeFinalizeRouting(expanded_x: {float16 float32 bfloat16}, x1: {float16 float32 bfloat16}, "
         "x2: optional {float16 float32 bfloat16}, bias: {float16 float32 bfloat16}, "
         "scales: {float16 float32 bfloat16}, expanded_row_idx: {int32}, "
         "expanded_expert_idx: {int32}) -> y"},
    .constraints = {semantic("C1", "expanded_x is [routes, H] and expanded_row_idx is [routes]"),
                    semantic("C2",
                             "scales and expanded_expert_idx are [tokens, K], an element for each route"),
                    kResiduals, semantic("C4", "bias is [experts, H]"), kPlain, kOneDType,
                    device("L3", "There are at least K experts")},
    .rule = combine,
    .examples = {"(expanded_x=float16[6,8], x1=float16[3,8], bias=float16[4,8], scales=float16[3,2], "
                 "expanded_row_idx=int32[6], expanded_expert_idx=int32[3,2])",
                 "(expanded_x=float32[15,16], x1=float32[5,16], x2=float32[5,16], bias=float32[7,16], "
                 "scales=float32[5,3], expanded_row_idx=int32[15], expanded_expert_idx=int32[5,3])"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnnMoeFinalizeRoutingV4 page of
/// MoeFinalizeRoutingV2.
const Family kCombinationV2{
    .operators =
        {"MoeFinalizeRoutingV2(expanded_x: {float16 float32 bfloat16 float4_e2m1}, "
         "expanded_row_idx: {int32}, x1: optional, x2: optional, bias: optional, scales: optional, "
         "expert_idx: optional {int32}, x: optional, alpha1: optional, alpha2: optional, v: optional, "
         "expanded_x_scale: optional {float8_e8m0}, drop_pad_mode: int = 0, "
         "zero_expert_range: [int] = [], copy_expert_range: [int] = [], "
         "constant_expert_range: [int] = [], k: int = 1) -> y"},
    .constraints = {semantic("C1", "expanded_x has 2 dims, or 3 if padded, and expanded_row_idx has 1"),
                    semantic("C2",
                             "There are tokens * K indices, scales and expert_idx are [tokens, K], and "
                             "a k that counts is K"),
                    kResiduals, semantic("C4", "bias is [experts, H], and comes with expert_idx"),
                    semantic("C5", "drop_pad_mode is 0 to 3"),
                    semantic("C6", "float4 rows have an expanded_x_scale of [rows, ceil(H / 64), 2]"), kPlain,
                    kOneDType,
                    device("L3",
                           "k is positive, x2 comes with x1, the inputs agree on at least K experts, and "
                           "expanded_x is padded or has a row for each index"),
                    device("L4", "There are no zero, copy or constant experts"),
                    device("L5", "expanded_x is not float4, and has no block scales")},
    .rule = combine_v2,
    .examples =
        {"(expanded_x=float16[6,8], expanded_row_idx=int32[6], scales=float16[3,2])",
         "(expanded_x=float16[12,8], expanded_row_idx=int32[12], drop_pad_mode=2, k=3)",
         ("(expanded_x=float32[15,16], expanded_row_idx=int32[15], x1=float32[5,16], x2=float32[5,16], "
          "bias=float32[7,16], scales=float32[5,3], expert_idx=int32[5,3], k=3)"),
         ("(expanded_x=bfloat16[4,3,8], expanded_row_idx=int32[10], x1=bfloat16[5,8], "
          "bias=bfloat16[4,8], scales=bfloat16[5,2], expert_idx=int32[5,2], drop_pad_mode=1)"),
         "(expanded_x=float16[4,3,8], expanded_row_idx=int32[5], drop_pad_mode=3)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeFinalizeRoutingV2Grad.
const Family kCombinationGradient{
    .operators = {"MoeFinalizeRoutingV2Grad(grad_y: {float16 float32 bfloat16}, expanded_row_idx: {int32}, "
                  "expanded_x: optional, scales: optional, expert_idx: optional {int32}, bias: optional, "
                  "drop_pad_mode: int = 0, active_num: int = 0, expert_num: int = 0, "
                  "expert_capacity: int = 0) -> grad_expanded_x, grad_scales"},
    .constraints = {semantic("C1", "grad_y is [tokens, H] and expanded_row_idx has 1 dim"),
                    semantic("C2",
                             "There are tokens * K indices, and scales and expert_idx are [tokens, K]; "
                             "without scales K is 1"),
                    semantic("C3", "expanded_x has the shape that the mode gives, and scales come with it"),
                    semantic("C4", "bias is [experts, H], and comes with expert_idx"),
                    semantic("C5", "drop_pad_mode is 0, or is 1 with no negative expert_num or capacity"),
                    kPlain, kOneDType, device("L3", "Padding has a positive expert_num and capacity")},
    .rule = combine_gradient,
    .examples = {"(grad_y=float16[5,8], expanded_row_idx=int32[5])",
                 "(grad_y=float16[3,8], expanded_row_idx=int32[6], expanded_x=float16[6,8], "
                 "scales=float16[3,2])",
                 "(grad_y=float32[5,16], expanded_row_idx=int32[15], expanded_x=float32[9,16], "
                 "scales=float32[5,3], expert_idx=int32[5,3], bias=float32[7,16], active_num=9)",
                 "(grad_y=bfloat16[5,8], expanded_row_idx=int32[10], expanded_x=bfloat16[4,3,8], "
                 "scales=bfloat16[5,2], drop_pad_mode=1, expert_num=4, expert_capacity=3)"},
};

}  // namespace
}  // namespace infercheck::reference::moe::finalize_routing
