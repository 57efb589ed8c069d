// Tokens sorted by expert, and the gradient of that. Expert parallelism (Ep) keeps a range of the sorted
// rows.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::permute {
namespace {

/// Gives the number of routes.
Dim require_routes(Call& call) {
  constexpr std::int64_t kTooManyRoutes = 16'777'215;
  const Operand& tokens = call.input("tokens");
  const Operand& indices = call.input("indices");
  expect_unpadded(call);
  insist(call, "C1", both(tokens.rank() == 2, indices.rank().within(1, 2)));
  insist(call, "C1", indices[0] == tokens[0]);
  limit_plain(call, {"tokens", "indices"});
  // A token with no expert is not described.
  if (indices.from(1).product() == 0) call.unspecified();
  const Dim routes = indices.product();
  call.require("L3", routes < kTooManyRoutes, indices.from(1).product() <= kMostExpertsPerToken);
  call.output("sorted_indices", {routes}, DType::int32);
  return routes;
}

void sort_tokens(Call& call) {
  const Operand& tokens = call.input("tokens");
  // The README forbids more dims; the aclnn page allows them, and fixes only their product in the output.
  if (tokens.rank() > 2) call.unspecified();
  const Dim routes = require_routes(call);
  const std::int64_t kept = call.integer("num_out_tokens");
  // Ascend 950 hands the count to MoeInitRoutingV2, which takes no negative one; only it has int8.
  call.require("L4", kept >= 0, tokens.dtype() != DType::int8);
  const Dim rows = kept < 0 ? max(routes + kept, 0) : capped(routes, kept);
  call.output("permute_tokens", {rows, tokens[1]}, tokens.dtype());
}

void sort_tokens_in_range(Call& call) {
  const Dim routes = require_routes(call);
  const Dim hidden = call.input("tokens")[1];
  const Dims range = call.integers("range");
  const std::int64_t kept = call.integer("num_out_tokens");
  const std::optional<DType> dtype = shared_dtype(call, {"tokens", "probs"});
  insist(call, "C2", is_among(range.rank(), {0, 2}));
  limit_plain(call, {"probs"});
  if (range.size() == 0) {
    call.require("L4", false);
    if (!Dim(kept).within(0, routes)) call.unspecified();
    return call.output("permute_tokens", {capped(routes, kept), hidden}, dtype);
  }
  insist(call, "C2", both(range[0].within(0, range[1]), range[1] <= routes));
  require_shape(call, "C3", "probs", call.input("indices"));
  const Dim rows = range[1] - range[0];
  call.require("L4", rows > 0);
  // An empty range, as the default is, may stand for no range, and so for every row.
  if (rows == 0) return;
  call.output("permute_tokens", {rows, hidden}, dtype);
  if (call.input("probs").present()) call.output("permute_probs", {rows}, dtype);
}

/// Gives [tokens, H]. The gradient is the first input.
Dims sum_copies(Call& call) {
  const std::int64_t top_k = call.integer("num_topk");
  expect_unpadded(call);
  const Operand& gradient = ranked(call, "C1", 0, 2);
  const Dim routes = ranked(call, "C1", "sorted_indices", 1)[0];
  limit_plain(call, {0, "sorted_indices"});
  call.require("L3", top_k <= kMostExpertsPerToken);
  return {count_tokens(call, "C2", routes, top_k), gradient[1]};
}

void sort_gradient(Call& call) {
  // The aclnn page allows it, and does not say what it means.
  if (call.integer("num_topk") == -1) return call.unspecified();
  const Operand& gradient = call.input("permuted_output_grad");
  call.output("input_grad", sum_copies(call), gradient.dtype());
  call.require("L4", gradient[0] == call.input("sorted_indices")[0]);
}

void sort_gradient_in_range(Call& call) {
  const Dims shape = sum_copies(call);
  const Dim rows = call.input(0)[0];
  const Dims range = call.integers("range");
  const std::optional<DType> dtype = shared_dtype(call, {0, "permuted_probs_output_grad"});
  call.output("token_grad", shape, dtype);
  // Without a range the probabilities are ignored.
  if (!call.require("L4", range.size() == 2)) return;
  call.require("L4", range[0] >= 0, range[1] - range[0] == rows, range[1] <= call.input("sorted_indices")[0]);
  if (!call.input("permuted_probs_output_grad").present() || range == Dims{0, 0}) return;
  require_shape(call, "C3", "permuted_probs_output_grad", {rows});
  limit_plain(call, {"permuted_probs_output_grad"});
  call.output("probs_grad", {shape[0], call.integer("num_topk")}, dtype);
}

constexpr Clause kRoutes = semantic("C1", "tokens is [tokens, H] and indices is [tokens, K] or [tokens]");
constexpr Clause kFewRoutes = device("L3", "There are fewer than 16,777,215 indices, and K is at most 512");
constexpr Clause kRanks = semantic("C1", "The tokens' gradient has 2 dims and sorted_indices has 1");
constexpr Clause kDivides = semantic("C2", "num_topk is positive and divides the number of indices");
constexpr Clause kSmallK = device("L3", "num_topk is at most 512");

/// Source: ops-transformer's README, aclnn page and torch API page of MoeTokenPermute.
const Family kPermutation{
    .operators = {"MoeTokenPermute(tokens: {float16 float32 bfloat16 int8}, indices: {int32 int64}, "
                  "num_out_tokens: int = 0, padded_mode: bool = false) -> permute_tokens, sorted_indices"},
    .constraints = {kRoutes, kPlain, kFewRoutes,
                    device("L4", "num_out_tokens is not negative, and tokens is not int8")},
    .rule = sort_tokens,
    .examples = {"(tokens=float16[3,8], indices=int32[3,2])", "(tokens=bfloat16[5,8], indices=int64[5])",
                 "(tokens=float32[5,16], indices=int64[5,3], num_out_tokens=9)",
                 "(tokens=float16[3,8], indices=int32[3,2], num_out_tokens=10)"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenPermuteWithEp.
const Family kRangedPermutation{
    .operators =
        {"MoeTokenPermuteWithEp(tokens: {float16 float32 bfloat16}, indices: {int32 int64}, "
         "probs: optional {float16 float32 bfloat16}, range: [int] = [0,0], num_out_tokens: int = 0, "
         "padded_mode: bool = false) -> permute_tokens, sorted_indices, permute_probs"},
    .constraints = {kRoutes, semantic("C2", "range is empty, or is a start and an end within the routes"),
                    semantic("C3", "With a range, probs has the shape of indices"), kPlain, kOneDType,
                    kFewRoutes, device("L4", "range is given, and holds a row")},
    .rule = sort_tokens_in_range,
    .examples = {"(tokens=float16[3,8], indices=int32[3,2], probs=float16[3,2], range=[1,5])",
                 "(tokens=float32[5,16], indices=int64[5,3], range=[0,9])",
                 "(tokens=bfloat16[7,8], indices=int32[7], probs=bfloat16[7], range=[2,5])"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenPermuteGrad.
const Family kPermutationGradient{
    .operators = {"MoeTokenPermuteGrad(permuted_output_grad: {float16 float32 bfloat16}, "
                  "sorted_indices: {int32}, num_topk: int, padded_mode: bool = false) -> input_grad"},
    .constraints = {kRanks, kDivides, kPlain, kSmallK, device("L4", "The gradient has a row for each index")},
    .rule = sort_gradient,
    .examples = {"(permuted_output_grad=float16[6,8], sorted_indices=int32[6], num_topk=2)",
                 "(permuted_output_grad=float32[5,16], sorted_indices=int32[5], num_topk=1)"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenPermuteWithEpGrad.
const Family kRangedPermutationGradient{
    .operators = {"MoeTokenPermuteWithEpGrad(permuted_tokens_output_grad: {float16 float32 bfloat16}, "
                  "sorted_indices: {int32}, permuted_probs_output_grad: optional {float16 float32 bfloat16}, "
                  "num_topk: int = 1, range: [int] = [0,0], padded_mode: bool = false) "
                  "-> token_grad, probs_grad: optional"},
    .constraints = {kRanks, kDivides,
                    semantic("C3", "With a range, the probabilities' gradient has an element for each row"),
                    kPlain, kOneDType, kSmallK,
                    device("L4", "range lies within the routes, and is as long as the gradient")},
    .rule = sort_gradient_in_range,
    .examples = {"(permuted_tokens_output_grad=float16[4,8], sorted_indices=int32[6], "
                 "permuted_probs_output_grad=float16[4], num_topk=2, range=[1,5])",
                 "(permuted_tokens_output_grad=float32[9,16], sorted_indices=int32[15], num_topk=3, "
                 "range=[0,9])"},
};

}  // namespace
}  // namespace infercheck::reference::moe::permute
