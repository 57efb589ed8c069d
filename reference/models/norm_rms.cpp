// Normalisation by the root mean square of the last dims, perhaps of a sum.
#include "norm.h"

namespace infercheck::reference::norm::rms {
namespace {

/// Gives the shape of rstd, unless the case is invalid.
std::optional<Dims> normalise(Call& call, const Operand& x) {
  const Operand& gamma = call.input("gamma");
  const auto first = first_normalised(call, x);
  if (!first) return {};
  call.require("C2", x.rank() <= 8, gamma.all_positive(), suits(gamma, x), call.real("epsilon") >= 0);
  return reduced_from(x, *first);
}

std::optional<Dims> normalise_sum(Call& call) {
  if (!require_addends(call)) return {};
  call.require("C4", alike(call.input("x1"), call.input("x2"), call.input("gamma")));
  return normalise(call, call.input("x1"));
}

void rms_norm(Call& call) {
  const Operand& x = call.input("x");
  const auto rstd = normalise(call, x);
  if (!rstd) return;
  call.output("y", x, x.dtype());
  call.output("rstd", *rstd, DType::float32);
}

void gemma_rms_norm(Call& call) {
  call.require("C4", alike(call.input("x"), call.input("gamma")));
  rms_norm(call);
}

void add_rms_norm(Call& call) {
  const Operand& x1 = call.input("x1");
  const auto rstd = normalise_sum(call);
  if (!rstd) return;
  call.output("y", x1, x1.dtype());
  call.output("rstd", *rstd, DType::float32);
  call.output("x", x1, x1.dtype());
}

void inplace_add_rms_norm(Call& call) {
  const Operand& x1 = call.input("x1");
  const auto rstd = normalise_sum(call);
  if (!rstd) return;
  call.require("C5", x1.all_positive());
  const auto dtype = shared_dtype(x1, call.input("x2"));
  call.output("x1", x1, dtype);
  call.output("rstd", *rstd, DType::float32);
  call.output("x2", x1, dtype);
}

void add_rms_norm_cast(Call& call) {
  const Operand& x1 = call.input("x1");
  const auto rstd = normalise_sum(call);
  if (!rstd) return;
  call.require("C5", x1.all_within(0, INT32_MAX));
  const auto dtype = shared_dtype(x1, call.input("x2"));
  call.output("y1", x1, DType::float32);
  call.output("y2", x1, dtype);
  call.output("rstd", *rstd, DType::float32);
  call.output("x", x1, dtype);
}

constexpr Clause kLimits = device(
    "C2", "The data has at most 8 dims, gamma is not empty and has its dtype or float32, and epsilon >= 0");
constexpr Clause kOneDType = device("C4", "The inputs have one dtype");

const Family kRmsNorm{
    .operators = {"RmsNorm(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "epsilon: float = 1e-06) -> y, rstd"},
    .constraints = {kGamma, kLimits},
    .rule = rms_norm,
    .identities = {"unknown-rank(x, gamma)"},
    .examples = {"(x=float16[2,3,8], gamma=float16[8])", "(x=float32[2,3,4], gamma=float32[3,4])",
                 "(x=bfloat16[5], gamma=bfloat16[5], epsilon=0.5)"},
};

/// Source: ops-nn's proto and aclnn page of GemmaRmsNorm; torch.nn.functional.rms_norm. The prose names only
/// the leading dims of rstd, but the formula and the sample keep the reduced ones.
const Family kGemmaRmsNorm{
    .operators = {"GemmaRmsNorm(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "epsilon: float = 1e-06) -> y, rstd"},
    .constraints = {kGamma, kLimits, kOneDType},
    .rule = gemma_rms_norm,
    .identities = {"unknown-rank(x, gamma)"},
    .examples = {"(x=float16[2,3,16], gamma=float16[16])", "(x=float32[2,3,4], gamma=float32[3,4])",
                 "(x=bfloat16[5], gamma=bfloat16[5])"},
};

const Family kAddRmsNorm{
    .operators = {"AddRmsNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, "
                  "gamma: {float32 float16 bfloat16}, epsilon: float = 1e-06) -> y, rstd, x"},
    .constraints = {kGamma, kLimits, kAddends, kOneDType},
    .rule = add_rms_norm,
    .identities = {"commutative(x1, x2)", "unknown-rank(x1, x2, gamma)"},
    .examples = {"(x1=float16[2,3,8], x2=float16[2,3,8], gamma=float16[8])",
                 "(x1=float32[2,3,4], x2=float32[2,3,4], gamma=float32[3,4])"},
};

/// Source: ops-nn's proto and aclnn page of InplaceAddRmsNorm; torch.nn.functional.rms_norm.
const Family kInplaceAddRmsNorm{
    .operators = {"InplaceAddRmsNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, "
                  "gamma: {float32 float16 bfloat16}, epsilon: float = 1e-06) -> x1, rstd, x2"},
    .constraints = {kGamma, kLimits, kAddends, kOneDType, device("C5", "The data is not empty")},
    .rule = inplace_add_rms_norm,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples = {"(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16])",
                 "(x1=float32[2,3,8], x2=float32[2,3,8], gamma=float32[3,8])"},
};

/// Source: ops-nn's proto and aclnn page of AddRmsNormCast; torch.nn.functional.rms_norm.
const Family kAddRmsNormCast{
    .operators = {"AddRmsNormCast(x1: {float16 bfloat16}, x2: {float16 bfloat16}, gamma: {float16 bfloat16}, "
                  "epsilon: float = 1e-06) -> y1, y2, rstd, x"},
    .constraints = {kGamma, kLimits, kAddends, kOneDType, device("C5", "Each dim fits in int32")},
    .rule = add_rms_norm_cast,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples = {"(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16])",
                 "(x1=bfloat16[2,3,4,8], x2=bfloat16[2,3,4,8], gamma=bfloat16[4,8])"},
};

}  // namespace
}  // namespace infercheck::reference::norm::rms
