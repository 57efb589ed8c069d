// Gates: each token's scores over the experts become its k best experts and their weights.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::gating {
namespace {

constexpr std::int64_t kMostExperts = 2048;

/// A top-k has a meaning in any rank from 1, so one that the documents omit is unspecified.
const Operand& read_scores(Call& call, std::int64_t highest_rank) {
  const Operand& x = call.input("x");
  insist(call, "C1", x.rank() >= 1);
  if (!x.rank().within(2, highest_rank)) call.unspecified();
  return x;
}

Dims write_choices(Call& call, const Operand& x, std::optional<DType> dtype) {
  const Dims chosen = x.with(-1, call.integer("k"));
  call.output("y", chosen, dtype);
  call.output("expert_idx", chosen, DType::int32);
  return chosen;
}

Dims softmax_choices(Call& call) {
  constexpr std::int64_t kLargestK = 1024;
  const Operand& x = read_scores(call, 3);
  const Dim k = call.integer("k");
  insist(call, "C2", k.within(0, x[-1]));
  require_shape(call, "C3", "finished", x.without(-1));
  limit_plain(call, {"x", "finished"});
  call.require("L3", k.within(1, kLargestK), x[-1] <= kMostExperts, x.all_within(0, INT32_MAX));
  return write_choices(call, x, x.dtype());
}

void softmax_gate(Call& call) { call.output("row_idx", softmax_choices(call), DType::int32); }

void softmax_gate_v2(Call& call) {
  softmax_choices(call);
  const std::int64_t renorm = call.integer("renorm");
  call.require("L4", is_among(renorm, {0, 1}));
  if (renorm == 0 && call.integer("output_softmax_result_flag") != 0) {
    call.output("softmax_result", call.input("x"), DType::float32);
  }
}

/// A table lookup ranks nothing, so there only the kernel cares whether the groups hold k experts.
void require_groups(Call& call, Dim experts, bool hashed) {
  constexpr std::int64_t kAlignment = 32;
  const Dim k = call.integer("k");
  const Dim groups = call.integer("group_count");
  const Dim kept = call.integer("k_group");
  insist(call, "C4", experts.multiple_of(groups));
  insist(call, "C4", kept.within(0, groups));
  const Dim size = experts / groups;
  const Condition enough = k <= size * kept;
  insist(call, "C2", both(k >= 0, either(hashed, enough)));
  call.require("L3", k >= 1, enough, size > call.integer("group_select_mode"),
               ceil_div(size, kAlignment) * kAlignment * groups <= kMostExperts);
}

void require_table(Call& call, const Operand& x) {
  constexpr std::int64_t kLargestK = 64;
  const Dim k = call.integer("k");
  const Dim groups = call.integer("group_count");
  require_shape(call, "C5", "input_ids", {x[0]});
  insist(call, "C5", ranked(call, "C5", "tid2eid", 2)[1] == k);
  call.require("L5", k <= kLargestK, either(groups == call.integer("k_group"), groups == x[1]));
}

void grouped_gate(Call& call) {
  const Operand& x = read_scores(call, 2);
  const bool has_ids = call.input("input_ids").present();
  const bool has_table = call.input("tid2eid").present();
  require_shape(call, "C3", "bias", {x[1]});
  require_groups(call, x[1], has_ids && has_table);
  if (has_ids && has_table) require_table(call, x);
  call.require("L5", has_ids == has_table);
  limit_plain(call, {"x", "bias", "input_ids", "tid2eid"});
  const Dim norm = call.integer("norm_type");
  call.require("L4", is_among(call.integer("group_select_mode"), {0, 1}),
               is_among(call.integer("renorm"), {0, 1}),
               norm.within(0, call.integer("group_count") == 1 ? 2 : 1));
  write_choices(call, x, shared_dtype(call, {"x", "bias"}));
  // When it is off, the README calls it empty and the REG_OP comment still gives it the shape of x.
  if (call.integer("out_flag") != 0) call.output("out", x, DType::float32);
}

constexpr Clause kScores = semantic("C1", "x has an axis of experts");
constexpr Clause kEnough = semantic("C2", "k is from 0 to the number of experts that can be chosen");
constexpr Clause kFinished = semantic("C3", "finished has the shape of x without its experts");
constexpr Clause kSizes =
    device("L3", "k is 1 to 1,024, there are at most 2,048 experts, and each dim fits int32");

/// Source: ops-transformer's REG_OP comment and README of MoeGatingTopKSoftmax; torch.topk.
const Family kSoftmaxGate{
    .operators = {"MoeGatingTopKSoftmax(x: {float16 float32 bfloat16}, finished: optional {bool}, k: int) "
                  "-> y, expert_idx, row_idx"},
    .constraints = {kScores, kEnough, kFinished, kPlain, kSizes},
    .rule = softmax_gate,
    .examples = {"(x=float16[5,8], k=2)", "(x=float32[6,16], finished=bool[6], k=4)",
                 "(x=bfloat16[2,5,8], finished=bool[2,5], k=3)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeGatingTopKSoftmaxV2; torch.topk.
const Family kSoftmaxGateV2{
    .operators = {"MoeGatingTopKSoftmaxV2(x: {float16 float32 bfloat16}, finished: optional {bool}, k: int, "
                  "renorm: int = 0, output_softmax_result_flag: bool = false) "
                  "-> y, expert_idx, softmax_result"},
    .constraints = {kScores, kEnough, kFinished, kPlain, kSizes, device("L4", "renorm is 0 or 1")},
    .rule = softmax_gate_v2,
    .examples = {"(x=float16[5,8], k=2, output_softmax_result_flag=true)",
                 "(x=float32[6,16], finished=bool[6], k=4, renorm=1)",
                 "(x=bfloat16[2,5,8], finished=bool[2,5], k=3, output_softmax_result_flag=true)"},
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of MoeGatingTopK.
const Family kGroupedGate{
    .operators = {"MoeGatingTopK(x: {float16 float32 bfloat16}, bias: optional {float16 float32 bfloat16}, "
                  "input_ids: optional {int32 int64}, tid2eid: optional {int32 int64}, k: int, "
                  "k_group: int = 1, group_count: int = 1, group_select_mode: int = 0, renorm: int = 0, "
                  "norm_type: int = 0, out_flag: bool = false, routed_scaling_factor: float = 1.0, "
                  "eps: float = 1e-20) -> y, expert_idx, out"},
    .constraints = {kScores, kEnough, semantic("C3", "bias is a vector with an element for each expert"),
                    semantic("C4", "group_count divides the experts, and k_group is from 0 to it"),
                    semantic("C5", "For a lookup, input_ids is [tokens] and tid2eid is [keys, k]"), kPlain,
                    kOneDType,
                    device("L3",
                           "k is from 1 to the experts in the kept groups, a group has more experts than "
                           "group_select_mode, and the groups, each padded to 32, total at most 2,048"),
                    device("L4",
                           "group_select_mode, renorm and norm_type are 0 or 1; with one group, "
                           "norm_type may be 2"),
                    device("L5",
                           "input_ids and tid2eid come together, with k at most 64, and with every group "
                           "kept or one expert in each")},
    .rule = grouped_gate,
    .examples = {"(x=float16[5,8], k=2)", "(x=float32[3,16], bias=float32[16], k=4, out_flag=true)",
                 "(x=bfloat16[6,256], bias=bfloat16[256], k=8, k_group=4, group_count=8, "
                 "group_select_mode=1, norm_type=1, out_flag=true)",
                 "(x=float32[5,8], input_ids=int64[5], tid2eid=int32[7,3], k=3, norm_type=2)"},
};

}  // namespace
}  // namespace infercheck::reference::moe::gating
