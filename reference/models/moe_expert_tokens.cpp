// Operators that give a number of tokens for each expert.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::expert_tokens {
namespace {

void find_boundaries(Call& call) {
  constexpr std::int64_t kTooManyRoutes = 1 << 24;
  constexpr std::int64_t kMostExperts = 2048;
  const Operand& sorted = ranked(call, "C1", "sorted_experts", 1);
  const Dim experts = call.integer("num_experts");
  insist(call, "C2", experts >= 0);
  limit_plain(call, sorted);
  call.require("L3", sorted[0] < kTooManyRoutes, experts.within(1, kMostExperts));
  call.output("total_rows_before_expert", {experts}, sorted.dtype());
}

void reorder_scales(Call& call, Dim tokens) {
  const Operand& scales = call.input("per_token_scales");
  if (!scales.present()) return;
  insist(call, "C2", scales.rank() >= 1);
  if (scales.rank() > 3) call.unspecified();
  insist(call, "C2", scales[0] == tokens);
  limit_plain(call, scales);
  call.require("L4", scales.rank() == 1, scales.dtype() == DType::float32);
  call.output("permute_per_token_scales", scales, scales.dtype());
}

void reorder(Call& call) {
  constexpr std::int64_t kTooWide = 16384;
  // The second version declares it, but no document describes it.
  if (call.input("tokens").dtype() == DType::hifloat4) return call.unspecified();
  const Operand& tokens = ranked(call, "C1", "tokens", 2);
  const Operand& counts = ranked(call, "C1", "expert_token_num_per_rank", 2);
  reorder_scales(call, tokens[0]);
  limit_plain(call, {"tokens", "expert_token_num_per_rank"});
  call.require("L3", tokens[1] < kTooWide, call.integer("expert_token_num_type") == 1,
               call.integer("idx_type") == 0);
  call.require("L4", DTypeSet{DType::float16, DType::bfloat16, DType::int8}.contains(tokens.dtype()));
  call.output("permute_tokens", tokens, tokens.dtype());
  call.output("permute_token_idx", {tokens[0]}, DType::int32);
  call.output("expert_token_num", {counts[1]}, counts.dtype());
}

void reorder_with_weights(Call& call) {
  reorder(call);
  if (!call.input("expert_topk_weight").present()) return;
  const Dims column{call.input("tokens")[0], 1};
  require_shape(call, "C3", "expert_topk_weight", column);
  limit_plain(call, {"expert_topk_weight"});
  call.output("permute_topk_weight", column, DType::float32);
}

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeComputeExpertTokens.
const Family kBoundaries{
    .operators =
        {"MoeComputeExpertTokens(sorted_experts: {int32}, num_experts: int) -> total_rows_before_expert"},
    .constraints = {semantic("C1", "sorted_experts has 1 dim"), semantic("C2", "num_experts is not negative"),
                    kPlain, device("L3", "There are fewer than 2^24 routes, and 1 to 2,048 experts")},
    .rule = find_boundaries,
    .examples = {"(sorted_experts=int32[6], num_experts=4)", "(sorted_experts=int32[3], num_experts=16)"},
};

constexpr Clause kMatrices = semantic("C1", "tokens and expert_token_num_per_rank have 2 dims");
constexpr Clause kScales = semantic("C2", "The first dim of per_token_scales is the number of tokens");
constexpr Clause kModes =
    device("L3", "H is below 16,384, and the types of count and index have their defaults");
constexpr Clause kDTypes =
    device("L4", "tokens is float16, bfloat16 or int8, and its scales are a float32 vector");

/// Source: ops-transformer's REG_OP comment and README of MoeReRouting.
const Family kReordering{
    .operators = {"MoeReRouting(tokens, expert_token_num_per_rank: {int32 int64}, "
                  "per_token_scales: optional {float32 float8_e8m0}, expert_token_num_type: int = 1, "
                  "idx_type: int = 0) "
                  "-> permute_tokens, permute_per_token_scales, permute_token_idx, expert_token_num"},
    .constraints = {kMatrices, kScales, kPlain, kModes, kDTypes},
    .rule = reorder,
    .examples = {"(tokens=float16[6,8], expert_token_num_per_rank=int32[2,3])",
                 "(tokens=int8[9,16], expert_token_num_per_rank=int64[4,2], per_token_scales=float32[9])"},
};

/// Source: ops-transformer's REG_OP comment and README of MoeReRoutingV2.
const Family kWeightedReordering{
    .operators = {"MoeReRoutingV2(tokens, expert_token_num_per_rank: {int32 int64}, "
                  "per_token_scales: optional {float32 float8_e8m0}, expert_topk_weight: optional {float32}, "
                  "expert_token_num_type: int = 1, idx_type: int = 0) -> permute_tokens, "
                  "permute_per_token_scales, permute_token_idx, expert_token_num, permute_topk_weight"},
    .constraints = {kMatrices, kScales, semantic("C3", "expert_topk_weight is [tokens, 1]"), kPlain, kModes,
                    kDTypes},
    .rule = reorder_with_weights,
    .examples = {"(tokens=float16[6,8], expert_token_num_per_rank=int32[2,3])",
                 "(tokens=int8[9,16], expert_token_num_per_rank=int64[4,2], per_token_scales=float32[9], "
                 "expert_topk_weight=float32[9,1])"},
};

}  // namespace
}  // namespace infercheck::reference::moe::expert_tokens
