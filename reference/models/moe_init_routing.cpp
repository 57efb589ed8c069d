// Routing, versions 1 and 2: each token is copied once for each of its experts, in the experts' order.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::init_routing {
namespace {

/// Below the number of tokens, active_num counts output rows in the REG_OP comments and tokens on the aclnn
/// pages. They also differ on 0, which keeps every row in the first and none in the second.
void route_by_rows(Call& call, DType dtype) {
  const Operand& x = ranked(call, "C1", "x", 2);
  const Operand& experts = ranked(call, "C1", "expert_idx", 2);
  const std::int64_t active = call.integer("active_num");
  insist(call, "C1", experts[0] == x[0]);
  require_shape(call, "C2", "row_idx", experts);
  insist(call, "C3", active >= 0);
  limit_plain(call, {"x", "row_idx", "expert_idx"});
  const Dim routes = experts.product();
  if (active > 0) {
    if (active < x[0]) call.unspecified();
    call.output("expanded_x", {routes, x[1]}, dtype);
  }
  call.output("expanded_row_idx", {routes}, DType::int32);
  call.output("expanded_expert_idx", {routes}, DType::int32);
}

void route(Call& call) { route_by_rows(call, call.input("x").dtype()); }
void route_quantised(Call& call) { route_by_rows(call, DType::int8); }

/// Whether each expert's tokens are dropped or padded to its capacity.
bool is_padded(Call& call) {
  const std::int64_t mode = call.integer("drop_pad_mode");
  insist(call, "C2", is_among(mode, {0, 1}));
  return mode == 1;
}

/// Gives the shape of expanded_x without its last dim. A count that is switched off is left open.
Dims route_to_slots(Call& call, std::int64_t lowest_index_rank, DType dtype) {
  const Operand& x = ranked(call, "C1", "x", 2);
  const Operand& indices = call.input("expert_idx");
  insist(call, "C1", indices.rank().within(lowest_index_rank, 2));
  insist(call, "C1", indices[0] == x[0]);

  const bool padded = is_padded(call);
  const std::int64_t active = call.integer("active_num");
  const std::int64_t experts = call.integer("expert_num");
  const std::int64_t capacity = call.integer("expert_capacity");
  const std::int64_t counting = call.integer("expert_tokens_count_or_cumsum_flag");
  const bool counted = !padded && (counting == 1 || counting == 2);
  insist(call, "C3", padded ? experts >= 0 && capacity >= 0 : active >= 0 && (!counted || experts >= 0));
  limit_plain(call, {"x", "expert_idx"});
  // The README's bound on the capacity is strict, though the aclnn page's is not.
  call.require("L3", active >= 0, experts >= (padded || counting > 0 ? 1 : 0),
               Dim(capacity).within(padded ? 1 : 0, max(x[0] - 1, 0)), is_among(counting, {0, 1, 2}));

  const Dim routes = indices.product();
  const Dims slots = padded ? Dims{experts, capacity} : Dims{capped(routes, active)};
  call.output("expanded_x", slots + Dims{x[1]}, dtype);
  call.output("expanded_row_idx", {routes}, DType::int32);
  if (counted) call.output("expert_tokens_count_or_cumsum", {experts}, DType::int32);
  if (padded && call.integer("expert_tokens_before_capacity_flag") != 0) {
    call.output("expert_tokens_before_capacity", {experts}, DType::int32);
  }
  return slots;
}

void route_v2(Call& call) {
  route_to_slots(call, 1, call.input("x").dtype());
  const Operand& indices = call.input("expert_idx");
  call.require("L4", indices.rank() == 2, indices.dtype() == DType::int32);
}

void require_smoothing(Call& call) {
  call.require("L4", !call.input("offset").present());
  if (!call.input("scale").present()) return;
  const Operand& scale = ranked(call, "C5", "scale", 2);
  insist(call, "C5", scale[1] == call.input("x")[1]);
  call.require("L4", is_among(scale[0], {1, call.integer("expert_num")}));
}

void route_quantised_v2(Call& call) {
  // Only the aclnn page has int4, which its caller picks through the output's dtype.
  if (call.preset("expanded_x") == DType::int4) return call.unspecified();
  const Dims slots = route_to_slots(call, 2, DType::int8);
  const std::int64_t mode = call.integer("quant_mode");
  insist(call, "C4", is_among(mode, {0, 1}));
  if (mode == 1) {
    require_smoothing(call);
    call.output("dynamic_quant_scale", {slots.product()}, DType::float32);
  } else {
    insist(call, "C5", call.input("scale").present() && call.input("offset").present());
    require_shape(call, "C5", "scale", {1});
    require_shape(call, "C5", "offset", {1});
  }
  limit_plain(call, {"scale", "offset"});
}

void route_gradient(Call& call) {
  const Operand& gradient = call.input("grad_expanded_x");
  const bool padded = is_padded(call);
  // The aclnn page's list of errors lets this pass, but gives it no meaning.
  if (!padded && gradient.rank() == 3) call.unspecified();
  insist(call, "C1", gradient.rank() == (padded ? 3 : 2));
  const Dim routes = ranked(call, "C1", "expanded_row_idx", 1)[0];
  const Dim tokens = count_tokens(call, "C3", routes, call.integer("top_k"));
  const std::int64_t active = call.integer("active_num");
  limit_plain(call, {"grad_expanded_x", "expanded_row_idx"});
  call.require("L3", active >= 0, either(padded, gradient[0] == (active > 0 ? active : routes)));
  call.output("grad_x", {tokens, gradient[-1]}, gradient.dtype());
}

constexpr Clause kTokens = semantic("C1", "x is [tokens, H] and expert_idx is [tokens, K]");
constexpr Clause kRows = semantic("C2", "row_idx has the shape of expert_idx");
constexpr Clause kActive = semantic("C3", "active_num is not negative");
constexpr Clause kMode = semantic("C2", "drop_pad_mode is 0 or 1");
constexpr Clause kSizes = semantic("C3", "No attribute that sizes an output is negative");
constexpr Clause kAttributes =
    device("L3",
           "No size is negative, those that the mode needs are positive, the capacity is below the number of "
           "tokens, and expert_tokens_count_or_cumsum_flag is 0 to 2");

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeInitRouting.
const Family kRouting{
    .operators = {"MoeInitRouting(x: {float16 float32 bfloat16}, row_idx: {int32}, expert_idx: {int32}, "
                  "active_num: int) -> expanded_x, expanded_row_idx, expanded_expert_idx"},
    .constraints = {kTokens, kRows, kActive, kPlain},
    .rule = route,
    .examples = {"(x=float16[3,8], row_idx=int32[3,2], expert_idx=int32[3,2], active_num=3)",
                 "(x=float32[5,16], row_idx=int32[5,4], expert_idx=int32[5,4], active_num=99)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeInitRoutingQuant.
const Family kQuantisedRouting{
    .operators = {"MoeInitRoutingQuant(x: {float16 float32 bfloat16}, row_idx: {int32}, expert_idx: {int32}, "
                  "active_num: int, scale: float, offset: float) "
                  "-> expanded_x, expanded_row_idx, expanded_expert_idx"},
    .constraints = {kTokens, kRows, kActive, kPlain},
    .rule = route_quantised,
    .examples = {"(x=float16[3,8], row_idx=int32[3,2], expert_idx=int32[3,2], active_num=3, scale=0.5, "
                 "offset=1.0)",
                 "(x=float32[5,16], row_idx=int32[5,4], expert_idx=int32[5,4], active_num=99, scale=2.0, "
                 "offset=0.0)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeInitRoutingV2.
const Family kRoutingV2{
    .operators = {"MoeInitRoutingV2(x: {float16 float32 bfloat16}, expert_idx: {int32 int64}, "
                  "active_num: int = 0, expert_capacity: int = 0, expert_num: int = 0, "
                  "drop_pad_mode: int = 0, expert_tokens_count_or_cumsum_flag: int = 0, "
                  "expert_tokens_before_capacity_flag: bool = false) -> expanded_x, expanded_row_idx, "
                  "expert_tokens_count_or_cumsum, expert_tokens_before_capacity"},
    .constraints = {semantic("C1", "x is [tokens, H] and expert_idx is [tokens, K] or [tokens]"), kMode,
                    kSizes, kPlain, kAttributes, device("L4", "expert_idx is an int32 matrix")},
    .rule = route_v2,
    .examples = {"(x=float16[3,8], expert_idx=int32[3,2])",
                 "(x=float32[5,16], expert_idx=int32[5,3], active_num=9, expert_num=4, "
                 "expert_tokens_count_or_cumsum_flag=1)",
                 "(x=bfloat16[6,8], expert_idx=int32[6,2], expert_capacity=3, expert_num=4, drop_pad_mode=1, "
                 "expert_tokens_before_capacity_flag=true)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeInitRoutingQuantV2.
const Family kQuantisedRoutingV2{
    .operators = {"MoeInitRoutingQuantV2(x: {float16 float32 bfloat16}, expert_idx: {int32}, "
                  "scale: optional {float32}, offset: optional {float32}, active_num: int = 0, "
                  "expert_capacity: int = 0, expert_num: int = 0, drop_pad_mode: int = 0, "
                  "expert_tokens_count_or_cumsum_flag: int = 0, "
                  "expert_tokens_before_capacity_flag: bool = false, quant_mode: int = 0) "
                  "-> expanded_x, expanded_row_idx, expert_tokens_count_or_cumsum, "
                  "expert_tokens_before_capacity, dynamic_quant_scale"},
    .constraints = {kTokens, kMode, kSizes, semantic("C4", "quant_mode is 0 or 1"),
                    semantic("C5",
                             "Static mode has a scale and an offset of [1]; a dynamic scale is [rows, H]"),
                    kPlain, kAttributes,
                    device("L4", "Dynamic mode has no offset, and its scale has 1 or expert_num rows")},
    .rule = route_quantised_v2,
    .examples = {"(x=float16[3,8], expert_idx=int32[3,2], scale=float32[1], offset=float32[1])",
                 "(x=float32[5,16], expert_idx=int32[5,3], scale=float32[4,16], active_num=9, expert_num=4, "
                 "expert_tokens_count_or_cumsum_flag=2, quant_mode=1)",
                 "(x=bfloat16[6,8], expert_idx=int32[6,2], expert_capacity=3, expert_num=5, drop_pad_mode=1, "
                 "expert_tokens_before_capacity_flag=true, quant_mode=1)"},
};

/// Source: ops-transformer's REG_OP comment and aclnn page of MoeInitRoutingV2Grad.
const Family kRoutingGradient{
    .operators = {"MoeInitRoutingV2Grad(grad_expanded_x: {float16 float32 bfloat16}, "
                  "expanded_row_idx: {int32}, top_k: int, drop_pad_mode: int = 0, active_num: int = 0) "
                  "-> grad_x"},
    .constraints = {semantic("C1", "The gradient has 2 dims, or 3 if padded, and expanded_row_idx has 1"),
                    kMode, semantic("C3", "top_k is positive and divides the number of indices"), kPlain,
                    device("L3",
                           "active_num is not negative, and a gradient that is not padded has that many "
                           "rows, or for 0 a row for each index")},
    .rule = route_gradient,
    .examples = {"(grad_expanded_x=float16[6,8], expanded_row_idx=int32[6], top_k=2)",
                 "(grad_expanded_x=float32[9,16], expanded_row_idx=int32[15], top_k=3, active_num=9)",
                 "(grad_expanded_x=bfloat16[4,3,8], expanded_row_idx=int32[10], top_k=2, drop_pad_mode=1)"},
};

}  // namespace
}  // namespace infercheck::reference::moe::init_routing
