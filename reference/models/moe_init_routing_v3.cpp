// Routing, version 3, which adds a range of active experts and many kinds of quantisation.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::init_routing_v3 {
namespace {

constexpr std::int64_t kUnquantised = -1;
constexpr std::int64_t kStatic = 0;
constexpr std::int64_t kDynamic = 1;
constexpr std::int64_t kCounts = 1;
constexpr std::int64_t kKeyValuePairs = 2;
/// Microscaling has a pair of scales for this many elements.
constexpr std::int64_t kPairedBlock = 64;

/// None for a mode that does not exist.
std::optional<DType> expanded_dtype(std::int64_t mode, DType x) {
  if (mode == kUnquantised) return x;
  if (is_among(mode, {kStatic, kDynamic})) return DType::int8;
  if (is_among(mode, {2, 4, 11, 14, 16})) return DType::float8_e5m2;
  if (is_among(mode, {3, 5, 12, 15, 17})) return DType::float8_e4m3fn;
  if (is_among(mode, {6, 7, 8})) return DType::hifloat8;
  if (mode == 9) return DType::float4_e2m1;
  if (mode == 13) return DType::int4;
  return std::nullopt;
}

bool is_microscaled(DType dtype) {
  return DTypeSet{DType::float4_e2m1, DType::float8_e4m3fn, DType::float8_e5m2}.contains(dtype);
}

/// An empty range stands for all the experts.
Dim count_active_experts(Call& call) {
  const Dim experts = call.integer("expert_num");
  const Dims range = call.integers("active_expert_range");
  insist(call, "C4", is_among(range.rank(), {0, 2}));
  if (range.size() == 0) return experts;
  insist(call, "C4", range[0].within(0, range[1]));
  call.require("L3", range[0] < range[1], range[1] <= experts);
  return range[1] - range[0];
}

Dims padded_slots(Call& call, Dim tokens, Dim active_experts) {
  const Dim experts = call.integer("expert_num");
  const Dim capacity = call.integer("expert_capacity");
  insist(call, "C3", both(experts >= 0, capacity >= 0));
  // No chip pads in these modes.
  if (call.integer("quant_mode") > kDynamic || is_microscaled(call.input("x").dtype())) call.unspecified();
  call.require("L4", capacity.within(1, tokens), active_experts == experts, call.integer("row_idx_type") == 0,
               call.integer("expert_tokens_num_type") == kCounts, call.integer("quant_mode") == kUnquantised);
  return {experts, capacity};
}

/// When active_num is below the number of routes, the aclnn page shortens expanded_x and the README does not.
Dims dropless_slots(Call& call, Dim routes) {
  const std::int64_t active = call.integer("active_num");
  insist(call, "C3", active >= -1);
  if (active > 0 && active < routes) call.unspecified();
  return {routes};
}

void write_counts(Call& call, Dim active_experts) {
  const Dim experts = call.integer("expert_num");
  const std::int64_t type = call.integer("expert_tokens_num_type");
  const Condition known_type = Dim(type).within(0, kKeyValuePairs);
  call.require("L3", known_type, is_among(call.integer("row_idx_type"), {0, 1}),
               experts.within(1, type == kKeyValuePairs ? kMostRoutedExperts / 2 : kMostRoutedExperts));
  if (call.integer("expert_tokens_num_flag") == 0) return;
  insist(call, "C2", known_type);
  const Dims shape = type == kKeyValuePairs ? Dims{experts, 2} : Dims{active_experts};
  insist(call, "C3", shape[0] >= 0);
  call.output("expert_tokens_count_or_cumsum", shape, DType::int64);
}

/// Without quantisation, the tokens' own scales travel with them.
void pass_scales(Call& call, const Operand& x, Dim rows) {
  const Operand& scale = call.input("scale");
  if (!scale.present()) return;
  const bool microscaled = is_microscaled(x.dtype());
  if (scale.dtype() != (microscaled ? DType::float8_e8m0 : DType::float32)) return call.unspecified();
  const Dims each = microscaled ? Dims{ceil_div(x[1], kPairedBlock), 2} : Dims{};
  require_shape(call, "C5", "scale", Dims{x[0]} + each);
  call.output("expanded_scale", Dims{rows} + each, scale.dtype());
}

/// Modes 0, 6 and 7 give no scales, and the REG_OP comment and the README differ on those of 9, 11 and 12.
void write_scales(Call& call, std::int64_t mode, Dim rows, Dim hidden) {
  constexpr std::int64_t kGroup = 128;
  if (is_among(mode, {kDynamic, 8, 13})) {
    call.output("expanded_scale", {rows}, DType::float32);
  } else if (is_among(mode, {2, 3, 16, 17})) {
    call.output("expanded_scale", {rows, ceil_div(hidden, kPairedBlock) * 2}, DType::float8_e8m0);
  } else if (is_among(mode, {4, 5, 14, 15})) {
    call.output("expanded_scale", {rows, ceil_div(hidden, kGroup)}, DType::float32);
  }
}

/// The REG_OP comment and the README give these other shapes, so the README's are only a limit.
void limit_parameters(Call& call, std::int64_t mode, Dims smoothing) {
  const Operand& scale = call.input("scale");
  const Operand& offset = call.input("offset");
  insist(call, "C6", mode != kStatic || (scale.present() && offset.present()));
  call.require("L6", offset.present() == (mode == kStatic));
  if (mode == kStatic) {
    call.require("L6", has_shape(scale, {1}), has_shape(offset, {1}), scale.dtype() == DType::float32);
  } else if (mode == kDynamic && scale.present()) {
    call.require("L6", has_shape(scale, smoothing), scale.dtype() == DType::float32);
  }
}

void route(Call& call) {
  const Operand& x = ranked(call, "C1", "x", 2);
  const Operand& indices = ranked(call, "C1", "expert_idx", 2);
  insist(call, "C1", indices[0] == x[0]);
  const std::int64_t padding = call.integer("drop_pad_mode");
  const std::int64_t mode = call.integer("quant_mode");
  const std::optional<DType> dtype = expanded_dtype(mode, x.dtype());
  insist(call, "C2", both(is_among(padding, {0, 1}), dtype.has_value()));

  const Dim routes = indices.product();
  const Dim active_experts = count_active_experts(call);
  const Dims slots = padding == 1 ? padded_slots(call, x[0], active_experts) : dropless_slots(call, routes);
  call.output("expanded_x", slots + Dims{x[1]}, dtype);
  call.output("expanded_row_idx", {routes}, DType::int32);
  write_counts(call, active_experts);
  if (mode == kUnquantised) pass_scales(call, x, slots.product());
  write_scales(call, mode, slots.product(), x[1]);

  limit_parameters(call, mode, {active_experts, x[1]});
  limit_plain(call, {"x", "expert_idx", "scale", "offset"});
  const Dim active = call.integer("active_num");
  call.require("L3", either(active.within(-1, 0), active == routes));
  const bool floating = DTypeSet{DType::float16, DType::float32, DType::bfloat16}.contains(x.dtype());
  call.require("L5", mode <= kDynamic, floating || (mode == kUnquantised && x.dtype() == DType::int8));
}

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeInitRoutingV3.
const Family kRouting{
    .operators = {"MoeInitRoutingV3(x: {float16 float32 bfloat16 int8 hifloat8 float8_e5m2 float8_e4m3fn "
                  "float4_e2m1}, expert_idx: {int32}, scale: optional {float32 float8_e8m0}, "
                  "offset: optional {float32}, active_num: int = -1, expert_capacity: int = -1, "
                  "expert_num: int = -1, drop_pad_mode: int = 0, expert_tokens_num_type: int = 0, "
                  "expert_tokens_num_flag: bool = false, quant_mode: int = -1, "
                  "active_expert_range: [int] = [], row_idx_type: int = 0) "
                  "-> expanded_x, expanded_row_idx, expert_tokens_count_or_cumsum, expanded_scale"},
    .constraints =
        {semantic("C1", "x is [tokens, H] and expert_idx is [tokens, K]"),
         semantic("C2", "The modes of padding, quantisation and any count exist"),
         semantic("C3", "No attribute that sizes an output is negative, but active_num may be -1"),
         semantic("C4", "active_expert_range is empty, or is [start, end] with 0 <= start <= end"),
         semantic("C5", "Without quantisation, scale has the scales of each token"),
         semantic("C6", "Static quantisation has a scale and an offset"), kPlain,
         device("L3",
                "expert_num is 1 to 10,240 (5,120 for pairs) and covers a range that is not empty, "
                "active_num is -1, 0 or the number of routes, and the types of count and index exist"),
         device("L4",
                "Padding has a capacity from 1 to the number of tokens, every expert active, gather "
                "indices, plain counts and no quantisation"),
         device("L5", "quant_mode is at most 1, and x is a 16- or 32-bit float, or unquantised int8"),
         device("L6",
                "Only static mode has an offset; its scale and offset are float32 [1], and a dynamic "
                "scale is float32 [active experts, H]")},
    .rule = route,
    .examples =
        {"(x=float16[3,8], expert_idx=int32[3,2], expert_num=4, active_expert_range=[0,4])",
         ("(x=int8[5,16], expert_idx=int32[5,3], scale=float32[5], expert_num=8, "
          "expert_tokens_num_type=1, expert_tokens_num_flag=true, active_expert_range=[2,6])"),
         ("(x=float32[3,8], expert_idx=int32[3,2], scale=float32[1], offset=float32[1], active_num=6, "
          "expert_num=4, expert_tokens_num_flag=true, quant_mode=0)"),
         ("(x=bfloat16[5,16], expert_idx=int32[5,3], scale=float32[4,16], expert_num=8, "
          "expert_tokens_num_type=2, expert_tokens_num_flag=true, quant_mode=1, "
          "active_expert_range=[2,6], row_idx_type=1)"),
         ("(x=float16[7,8], expert_idx=int32[7,2], scale=float32[7], expert_capacity=3, expert_num=4, "
          "drop_pad_mode=1, expert_tokens_num_type=1, expert_tokens_num_flag=true, "
          "active_expert_range=[0,4])")},
};

}  // namespace
}  // namespace infercheck::reference::moe::init_routing_v3
