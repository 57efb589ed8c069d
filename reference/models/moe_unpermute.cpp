// Sorted rows summed back into their tokens, and the gradient of that.
#include "reference/models/moe.h"

namespace infercheck::reference::moe::unpermute {
namespace {

/// Gives [tokens, K], which probs shows where it is present. `top_k` serves otherwise.
Dims read_choices(Call& call, std::int64_t top_k) {
  const Dim routes = ranked(call, "C1", "sorted_indices", 1)[0];
  const Dims choices = call.input("probs").present() ? Dims(ranked(call, "C2", "probs", 2))
                                                     : Dims{count_tokens(call, "C2", routes, top_k), top_k};
  insist(call, "C2", choices.product() == routes);
  limit_plain(call, {"sorted_indices", "probs"});
  call.require("L3", choices[1] <= kMostExpertsPerToken);
  return choices;
}

/// Probabilities of another dtype leave the tokens' alone.
void limit_probs(Call& call, DType dtype) {
  const Operand& probs = call.input("probs");
  call.require("L2", !probs.present() || probs.dtype() == dtype);
}

/// Gives K.
Dim sum_rows(Call& call, std::int64_t top_k) {
  expect_unpadded(call);
  const Operand& rows = ranked(call, "C1", "permuted_tokens", 2);
  const Dims choices = read_choices(call, top_k);
  limit_plain(call, rows);
  limit_probs(call, rows.dtype());
  call.require("L3", call.integers("restore_shape").size() == 0);
  call.output("unpermuted_tokens", {choices[0], rows[1]}, rows.dtype());
  return choices[1];
}

void restore(Call& call) {
  sum_rows(call, 1);
  call.require("L4", call.input("permuted_tokens")[0] == call.input("sorted_indices")[0]);
}

Condition lies_within_routes(Call& call, Dims range) {
  if (range.size() != 2) return false;
  return both(range[0].within(0, range[1]), range[1] <= call.input("sorted_indices")[0]);
}

void restore_range(Call& call) {
  const std::int64_t top_k = call.integer("num_topk");
  const Dims range = call.integers("range");
  // With neither, the documents say only that the output is all zeros.
  if (range.size() == 0 && !call.input("probs").present()) return call.unspecified();
  insist(call, "C2", sum_rows(call, top_k) == top_k);
  if (call.require("L4", lies_within_routes(call, range))) {
    call.require("L4", range[1] - range[0] <= call.input("permuted_tokens")[0]);
  }
}

/// The documents give permuted_tokens a row for each index. With fewer, as when the forward pass dropped
/// some, its gradient could have either number.
void spread_gradient(Call& call, std::int64_t top_k, bool rows_are_settled) {
  expect_unpadded(call);
  const Operand& gradient = ranked(call, "C1", "unpermuted_tokens_grad", 2);
  const Operand& rows = call.input("permuted_tokens");
  const Operand& probs = call.input("probs");
  const Dims choices = read_choices(call, top_k);
  const Dim routes = call.input("sorted_indices")[0];
  insist(call, "C2", choices[0] == gradient[0]);
  insist(call, "C3", rows.present() || !probs.present());
  if (rows.present()) {
    insist(call, "C3", ranked(call, "C3", "permuted_tokens", 2)[1] == gradient[1]);
    if (rows[0] != routes) call.unspecified();
  }

  limit_plain(call, {"unpermuted_tokens_grad", "permuted_tokens"});
  limit_probs(call, gradient.dtype());
  call.require("L3", call.integers("restore_shape") == Dims{1, 1});
  const std::optional<DType> dtype = shared_dtype(call, {"unpermuted_tokens_grad", "permuted_tokens"});
  if (rows_are_settled) call.output("permuted_tokens_grad", {routes, gradient[1]}, dtype);
  if (probs.present()) call.output("probs_grad", choices, probs.dtype());
}

void restore_gradient(Call& call) {
  spread_gradient(call, 1, true);
  call.require("L4", call.input("permuted_tokens").present());
}

/// The formula counts rows from the range's start and the table of shapes ignores the range, so under a range
/// only permuted_tokens settles how many there are.
void restore_range_gradient(Call& call) {
  const std::int64_t top_k = call.integer("topk_num");
  const Dims range = call.integers("range");
  const bool whole = (range == Dims{-1, -1}).certain();
  spread_gradient(call, top_k, whole || call.input("permuted_tokens").present());
  const Operand& probs = call.input("probs");
  call.require("L4", either(whole, lies_within_routes(call, range)),
               probs.present() ? probs[1] == top_k : true);
}

constexpr Clause kRanks =
    semantic("C1", "The tokens, or their gradient, have 2 dims and sorted_indices has 1");
constexpr Clause kWeighted =
    semantic("C2", "There are tokens * K indices and probs is [tokens, K]; without probs K is 1");
constexpr Clause kRows = semantic("C3", "permuted_tokens is [rows, H], and probs comes with it");
constexpr Clause kUsual = device("L3", "K is at most 512, and restore_shape has its default");

/// Source: ops-transformer's README and aclnn page of MoeTokenUnpermute.
const Family kRestoration{
    .operators = {"MoeTokenUnpermute(permuted_tokens: {float16 float32 bfloat16}, sorted_indices: {int32}, "
                  "probs: optional {float16 float32 bfloat16}, padded_mode: bool = false, "
                  "restore_shape: [int] = []) -> unpermuted_tokens"},
    .constraints = {kRanks, kWeighted, kPlain, kOneDType, kUsual,
                    device("L4", "permuted_tokens has a row for each index")},
    .rule = restore,
    .examples = {"(permuted_tokens=float16[6,8], sorted_indices=int32[6], probs=float16[3,2])",
                 "(permuted_tokens=float32[5,16], sorted_indices=int32[5])"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenUnpermuteWithEp.
const Family kRangedRestoration{
    .operators = {"MoeTokenUnpermuteWithEp(permuted_tokens: {float16 float32 bfloat16}, "
                  "sorted_indices: {int32}, probs: optional {float16 float32 bfloat16}, num_topk: int = 1, "
                  "range: [int] = [0,0], padded_mode: bool = false, restore_shape: [int] = []) "
                  "-> unpermuted_tokens"},
    .constraints = {kRanks,
                    semantic("C2", "There are tokens * num_topk indices and probs is [tokens, num_topk]"),
                    kPlain, kOneDType, kUsual,
                    device("L4", "range lies within the routes, and is no longer than permuted_tokens")},
    .rule = restore_range,
    .examples = {"(permuted_tokens=float16[4,8], sorted_indices=int32[6], probs=float16[3,2], num_topk=2, "
                 "range=[1,5])",
                 "(permuted_tokens=float32[9,16], sorted_indices=int32[15], num_topk=3, range=[0,9])"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenUnpermuteGrad.
const Family kRestorationGradient{
    .operators = {"MoeTokenUnpermuteGrad(permuted_tokens: optional {float16 float32 bfloat16}, "
                  "unpermuted_tokens_grad: {float16 float32 bfloat16}, sorted_indices: {int32}, "
                  "probs: optional {float16 float32 bfloat16}, padded_mode: bool = false, "
                  "restore_shape: [int] = [1,1]) -> permuted_tokens_grad, probs_grad"},
    .constraints = {kRanks, kWeighted, kRows, kPlain, kOneDType, kUsual,
                    device("L4", "permuted_tokens is present")},
    .rule = restore_gradient,
    .examples =
        {"(permuted_tokens=float16[6,8], unpermuted_tokens_grad=float16[3,8], sorted_indices=int32[6], "
         "probs=float16[3,2])",
         "(permuted_tokens=float32[5,16], unpermuted_tokens_grad=float32[5,16], "
         "sorted_indices=int32[5])"},
};

/// Source: ops-transformer's README and aclnn page of MoeTokenUnpermuteWithEpGrad.
const Family kRangedRestorationGradient{
    .operators = {"MoeTokenUnpermuteWithEpGrad(unpermuted_tokens_grad: {float16 float32 bfloat16}, "
                  "sorted_indices: {int32}, permuted_tokens: optional {float16 float32 bfloat16}, "
                  "probs: optional {float16 float32 bfloat16}, padded_mode: bool = false, "
                  "restore_shape: [int] = [1,1], range: [int] = [-1,-1], topk_num: int = 1) "
                  "-> permuted_tokens_grad, probs_grad"},
    .constraints = {kRanks,
                    semantic("C2",
                             "There are tokens * K indices and probs is [tokens, K]; without probs K is "
                             "topk_num"),
                    kRows, kPlain, kOneDType, kUsual,
                    device("L4", "range has its default or lies within the routes, and topk_num is K")},
    .rule = restore_range_gradient,
    .examples =
        {"(unpermuted_tokens_grad=float16[3,8], sorted_indices=int32[6], permuted_tokens=float16[6,8], "
         "probs=float16[3,2], range=[1,5], topk_num=2)",
         "(unpermuted_tokens_grad=float32[5,16], sorted_indices=int32[15], topk_num=3)"},
};

}  // namespace
}  // namespace infercheck::reference::moe::unpermute
