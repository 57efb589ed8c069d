// A matrix product for each group. The groups are the tensors of a list, or runs along M or K of one tensor.
#include "reference/models/grouped_matmul.h"

namespace infercheck::reference::moe::grouped_matmul {
namespace {

constexpr std::int64_t kSparseList = 2;
constexpr std::int64_t kMostGroups = 1024;
constexpr std::int64_t kTooWide = 65536;

/// Requires that x times a weight that is a matrix exists, and gives its N.
Dim multiply(Call& call, const Operand& x, const Operand& weight) {
  insist(call, "C3", weight.rank() == 2);
  insist(call, "C4", x[-1] == depth_of(call, weight));
  return width_of(call, weight);
}

/// The kernel reads the values, so one that is out of range is a reason to refuse but no duty.
void limit_group_sizes(Call& call, const Operand& list, Dim length) {
  if (!list.constant()) return;
  const std::int64_t type = call.integer("group_list_type");
  const Dims values = list.values();
  const std::int64_t step = type == kSparseList ? 2 : 1;
  Dim end = 0;
  for (std::int64_t index = step - 1; index < values.size(); index += step) {
    const Dim next = type == 0 ? values[index] : end + values[index];
    call.require("L3", next.within(end, length));
    end = next;
  }
}

/// Gives the number of groups that share an axis of this length.
Dim require_group_list(Call& call, Dim length) {
  const Operand& list = call.input("group_list");
  const std::int64_t type = call.integer("group_list_type");
  insist(call, "C5", both(list.present(), Dim(type).within(0, kSparseList)));
  insist(call, "C5", list.rank() == (type == kSparseList ? 2 : 1));
  if (type == kSparseList) insist(call, "C5", list[1] == 2);
  limit_plain(call, list);
  call.require("L3", list[0] <= kMostGroups);
  limit_group_sizes(call, list, length);
  return list[0];
}

void multiply_pairs(Call& call, Tensors xs, Tensors weights, std::optional<DType> dtype) {
  constexpr std::int64_t kHighestRank = 6;
  insist(call, "C2", xs.size() == weights.size());
  if (xs.size() != weights.size()) return;
  call.require("L3", !call.input("group_list").present(), is_among(call.integer("group_list_type"), {0, 1}));
  for (std::size_t index = 0; index < xs.size(); ++index) {
    const Operand& x = xs[index];
    insist(call, "C3", x.rank() >= 2);
    if (either(x.rank() > kHighestRank, x.rank() != xs[0].rank())) call.unspecified();
    call.require("L4", x.rank() == 2);
    call.output("y", x.with(-1, multiply(call, x, weights[index])), dtype);
  }
}

Dims multiply_by_stack(Call& call, const Operand& x, const Operand& weight) {
  // A lone matrix could be a list of one group, which no table shows.
  if (weight.rank() == 2) call.unspecified();
  insist(call, "C3", both(x.rank() == 2, weight.rank() == 3));
  insist(call, "C4", x[1] == depth_of(call, weight));
  call.require("L3", require_group_list(call, x[0]) == weight[0]);
  return {x[0], width_of(call, weight)};
}

/// x is one tensor that group_list divides, or has a tensor for each weight.
Dims multiply_by_list(Call& call, Tensors xs, Tensors weights) {
  const bool shared = xs.size() == 1;
  if (!call.require("C2", shared || xs.size() == weights.size())) return {};
  Dim rows = 0;
  for (const Operand& x : xs) {
    insist(call, "C3", x.rank() == 2);
    rows = rows + x[0];
  }
  const Dim width = multiply(call, xs[0], weights[0]);
  for (std::size_t index = 1; index < weights.size(); ++index) {
    insist(call, "C4", multiply(call, xs[shared ? 0 : index], weights[index]) == width);
  }
  if (shared || call.input("group_list").present()) {
    call.require("L3", require_group_list(call, rows) == std::ssize(weights));
  }
  // Beside a list of x, the values would have to repeat its heights.
  call.require("L3", shared || !call.input("group_list").constant(),
               Dim(call.integer("group_list_type")).within(0, kSparseList));
  call.require("L4", shared || call.integer("split_item") == 2);
  return {rows, width};
}

/// x is [K, M] and weight is [K, N]. Gives [groups, M, N].
Dims multiply_along_k(Call& call, const Operand& x, const Operand& weight) {
  insist(call, "C3", both(x.rank() == 2, weight.rank() == 2));
  insist(call, "C4", x[0] == weight[0]);
  call.require("L3", call.integer("group_list_type") != kSparseList);
  return {require_group_list(call, x[0]), x[1], weight[1]};
}

void limit_operands(Call& call, Tensors tensors) {
  for (const Operand& tensor : tensors) {
    limit_plain(call, tensor);
    call.require("L4", tensor.rank().known() ? both(tensor.all_within(0, INT32_MAX), tensor[-1] < kTooWide)
                                             : undecided());
  }
}

/// Whether the REG_OP comment's table has this scenario. The aclnn pages add others that depend on values.
bool is_tabled(Call& call) {
  const std::int64_t type = call.integer("group_type");
  const bool joined = call.integer("split_item") >= 2;
  if (call.instances("y") != (joined ? 1 : std::ssize(call.inputs("x")))) return false;
  if ((call.integer("transpose_x") != 0) != (type == kAlongK)) return false;
  if (type != kAlongK) return type == (joined ? kAlongM : kUngrouped);
  return joined && call.inputs("x").size() == 1 && call.inputs("weight").size() == 1 &&
         call.integer("transpose_weight") == 0;
}

void multiply_groups(Call& call) {
  constexpr std::int64_t kLongestList = 128;
  const Tensors xs = call.inputs("x");
  const Tensors weights = call.inputs("weight");
  const std::int64_t type = call.integer("group_type");
  insist(call, "C1",
         both(Dim(type).within(kUngrouped, kAlongK), Dim(call.integer("split_item")).within(0, 3)));
  insist(call, "C2", !xs.empty() && !weights.empty());
  if (xs.empty() || weights.empty() || !is_plainly_stored(call) || !is_tabled(call))
    return call.unspecified();

  const std::optional<DType> dtype = output_dtype(call);
  const bool stacked = type == kAlongM && xs.size() == 1 && weights.size() == 1;
  if (type == kUngrouped) {
    multiply_pairs(call, xs, weights, dtype);
  } else if (type == kAlongK) {
    call.output("y", multiply_along_k(call, xs[0], weights[0]), dtype);
  } else {
    call.output("y",
                stacked ? multiply_by_stack(call, xs[0], weights[0]) : multiply_by_list(call, xs, weights),
                dtype);
  }
  limit_operands(call, xs);
  limit_operands(call, weights);
  limit_side_inputs(call, stacked);
  call.require("L6", stacked, xs[0].dtype() == DType::float16, weights[0].dtype() == DType::float16);
  // The REG_OP comment calls transpose_weight reserved, but the fusion pass sets it for a single weight.
  call.require("L4", std::ssize(weights) <= kLongestList, stacked || call.integer("transpose_weight") == 0,
               call.integer("act_type") == 0, call.integers("tuning_config") == Dims{0});
}

void accumulate_groups(Call& call) {
  const Operand& y = call.input("y");
  if (call.integer("group_type") != kAlongK || call.integer("transpose_x") == 0 ||
      call.integer("transpose_weight") != 0 || call.integer("group_list_type") == kSparseList) {
    return call.unspecified();
  }
  // One aclnn page allows a matrix here, and does not say how it holds the groups.
  if (y.rank() == 2) call.unspecified();
  const Dims shape = multiply_along_k(call, call.input("x"), call.input("weight"));
  require_shape(call, "C6", "y", shape);
  limit_operands(call, call.inputs("x"));
  limit_operands(call, call.inputs("weight"));
  limit_plain(call, y);
  call.require("L2", call.input("x").dtype() == call.input("weight").dtype());
  call.output("y", shape, y.dtype());
}

constexpr Clause kRanks = semantic("C3", "x and weight have the ranks that the scenario needs");
constexpr Clause kGroupList = semantic(
    "C5", "Groups within a tensor have a group_list: [groups] for types 0 and 1, [groups, 2] for type 2");

/// Source: ops-transformer's REG_OP comment, README, aclnnGroupedMatmulV5 page and transposition fusion page
/// of GroupedMatmul; torch.matmul.
const Family kGroupedProduct{
    .operators =
        {"GroupedMatmul(x: dynamic, weight: dynamic, bias: dynamic, scale: dynamic, offset: dynamic, "
         "antiquant_scale: dynamic, antiquant_offset: dynamic, group_list: optional {int64}, "
         "per_token_scale: optional, split_item: int = 0, dtype: int = 0, "
         "transpose_weight: bool = false, transpose_x: bool = false, group_type: int = -1, "
         "group_list_type: int = 0, act_type: int = 0, tuning_config: [int] = [0]) -> y: dynamic"},
    .constraints =
        {semantic("C1", "group_type is -1 to 2, and split_item is 0 to 3"),
         semantic("C2", "There is a weight for each x, or one x whose rows the weights share"), kRanks,
         semantic("C4", "Each product has one K, and those that are joined have one N"), kGroupList,
         device("L1", "Each input has the format ND, and x, weight and group_list are not empty"),
         device("L2", "The dtypes, and the dtype attribute, are a row of the table for Atlas A2"),
         device("L3",
                "group_list is absent without grouping; otherwise it has a supported type and a "
                "group for each weight, at most 1,024, which fit the axis"),
         device("L4",
                "Every chip has the scenario, with no activation or tuning: x is matrices, lists "
                "have at most 128 tensors, last dims are below 65,536, and others fit int32"),
         device("L5",
                "bias and the quantisation's inputs are per channel or per token where the dtypes "
                "use them, and otherwise one tensor of shape [0]"),
         device("L6", "On Atlas inference chips, one float16 x is grouped along M, by one float16 weight",
                "Ascend310P")},
    .rule = multiply_groups,
    .examples = {("(x=(float16[3,8], float16[5,6]), weight=(float16[8,4], float16[6,7]), "
                  "bias=(float16[4], float16[7]), scale=(uint64[0]), offset=(float32[0]), "
                  "antiquant_scale=(float16[0]), antiquant_offset=(float16[0]))"),
                 ("(x=(float16[6,8]), weight=(float16[3,8,4]), bias=(float16[3,4]), scale=(uint64[0]), "
                  "offset=(float32[0]), antiquant_scale=(float16[0]), antiquant_offset=(float16[0]), "
                  "group_list=int64[3], split_item=3, group_type=0) on Ascend310P"),
                 ("(x=(bfloat16[6,8]), weight=(bfloat16[3,4,8]), bias=(float32[0]), scale=(uint64[0]), "
                  "offset=(float32[0]), antiquant_scale=(float16[0]), antiquant_offset=(float16[0]), "
                  "group_list=int64[3,2], split_item=2, transpose_weight=true, group_type=0, "
                  "group_list_type=2)"),
                 ("(x=(float32[6,8]), weight=(float32[8,4], float32[8,4]), bias=(float32[0]), "
                  "scale=(uint64[0]), offset=(float32[0]), antiquant_scale=(float16[0]), "
                  "antiquant_offset=(float16[0]), group_list=int64[2], split_item=3, group_type=0, "
                  "group_list_type=1)"),
                 ("(x=(float16[3,8], float16[5,6]), weight=(float16[8,4], float16[6,4]), "
                  "bias=(float16[0]), scale=(uint64[0]), offset=(float32[0]), "
                  "antiquant_scale=(float16[0]), antiquant_offset=(float16[0]), split_item=2, "
                  "group_type=0, out.y=1)"),
                 ("(x=(float16[6,8]), weight=(float16[6,4]), bias=(float16[0]), scale=(uint64[0]), "
                  "offset=(float32[0]), antiquant_scale=(float16[0]), antiquant_offset=(float16[0]), "
                  "group_list=int64[3], split_item=3, transpose_x=true, group_type=2)"),
                 ("(x=(int8[6,8]), weight=(int8[3,8,4]), bias=(int32[3,4]), scale=(float32[3,4]), "
                  "offset=(float32[0]), antiquant_scale=(float16[0]), antiquant_offset=(float16[0]), "
                  "group_list=int64[3], per_token_scale=float32[6], split_item=3, group_type=0)"),
                 ("(x=(float16[6,8]), weight=(int8[3,8,4]), bias=(float16[0]), scale=(uint64[0]), "
                  "offset=(float32[0]), antiquant_scale=(float16[3,4]), antiquant_offset=(float16[3,4]), "
                  "group_list=int64[3], split_item=3, group_type=0)")},
};

/// Source: ops-transformer's README and aclnn pages of GroupedMatmulAdd; torch.matmul.
const Family kGroupedAccumulation{
    .operators =
        {"GroupedMatmulAdd(x: {float16 bfloat16}, weight: {float16 bfloat16}, group_list: {int64}, "
         "y: {float32}, transpose_x: bool = true, transpose_weight: bool = false, group_type: int = 2, "
         "group_list_type: int = 0) -> y"},
    .constraints = {semantic("C3", "x and weight have 2 dims"),
                    semantic("C4", "x is [K, M] and weight is [K, N]"),
                    semantic("C5", "group_list has 1 dim, and its type is 0 or 1"),
                    semantic("C6", "y is [groups, M, N]"), kPlain,
                    device("L2", "x and weight have one dtype"),
                    device("L3", "There are at most 1,024 groups, which fit K"),
                    device("L4", "M and N are below 65,536, and K fits int32")},
    .rule = accumulate_groups,
    .examples = {"(x=float16[6,4], weight=float16[6,5], group_list=int64[2], y=float32[2,4,5])",
                 "(x=bfloat16[16,8], weight=bfloat16[16,4], group_list=int64[3], y=float32[3,8,4], "
                 "group_list_type=1)"},
};

}  // namespace
}  // namespace infercheck::reference::moe::grouped_matmul
