// Normalisation of groups of channels, and its gradients. x is [N, C, ...].
#include "norm.h"

namespace infercheck::reference::norm::group {
namespace {

/// The documents put the channels second, and say nothing of a layout that has them elsewhere.
bool has_channels_second(const Operand& x) {
  return x.format() == Format::nd || x.format() == Format::nchw || x.format() == Format::ncdhw;
}

/// Requires C1 to C3, and gives the shape of the statistics.
std::optional<Dims> split_channels(Call& call, const auto&... parameters) {
  const Operand& x = call.input("x");
  const std::int64_t groups = call.integer("num_groups");
  if (!call.require("C1", x.rank() >= 2)) return {};
  (require_shape(call, "C2", parameters, {x[1]}), ...);
  if (!call.require("C3", x[1].multiple_of(groups))) return {};
  return Dims{x[0], groups};
}

/// Gives the three outputs, and says whether the case may be valid.
bool normalise(Call& call, DType result, std::optional<DType> statistics) {
  const auto shape = split_channels(call, call.input("gamma"), call.input("beta"));
  if (!shape) return false;
  call.output(0, call.input("x"), result);
  call.output(1, *shape, statistics);
  call.output(2, *shape, statistics);
  return true;
}

void group_norm_v2(Call& call) {
  const Operand& x = call.input("x");
  const auto dtype = shared_dtype(x, call.input("gamma"), call.input("beta"));
  if (!normalise(call, x.dtype(), dtype)) return;
  call.require("C4", x.rank() <= 8, x.from(1).all_positive(), dtype.has_value(),
               call.integer("num_groups") <= INT32_MAX);
}

void group_norm(Call& call) {
  if (!has_channels_second(call.input("x"))) return call.unspecified();
  call.require("C5", call.input("x").format() == Format::nd, call.real("eps") > 0);
  group_norm_v2(call);
}

void activate(Call& call, DType result, std::optional<DType> statistics) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  if (!has_channels_second(x)) return call.unspecified();
  if (!normalise(call, result, statistics)) return;
  call.require("C4", is_plain_data(x), x.all_positive(), call.real("eps") > 0);
  call.require("C5", suits(gamma, x), suits(beta, x), !gamma.present() || alike(gamma, beta));
}

void group_norm_silu(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  call.require("L1", gamma.present(), beta.present());
  // Beside float32 parameters, the statistics follow them on Ascend 950 and follow x elsewhere.
  activate(call, x.dtype(), shared_dtype(x, gamma, beta));
}

void group_norm_swish(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  if (call.text("data_format") != "NCHW") return call.unspecified();
  activate(call, x.dtype(), suits(gamma, x) ? shared_dtype(gamma, call.input("beta")) : std::nullopt);
}

void group_norm_silu_quant(Call& call) {
  const Operand& x = call.input("x");
  const Operand& scale = call.input("quantScale");
  const auto dtype = shared_dtype(x, call.input("gamma"), call.input("beta"));
  if (!has_channels_second(x)) return call.unspecified();
  if (!normalise(call, DType::int8, dtype)) return;
  call.require("C4", is_plain_data(x), x.before(2).all_positive(), call.real("eps") > 0);
  call.require("C5", dtype.has_value());
  call.require("C6", scale.rank() == 1, holds(scale, 1, x[1]));
}

/// Gives the gradients that are asked for.
void backward(Call& call, bool wants_dx, std::int64_t most_channels, std::int64_t largest_group,
              const auto&... beta) {
  const Operand& x = call.input("x");
  const Operand& dy = call.input("dy");
  const Operand& mean = call.input("mean");
  const Operand& rstd = call.input("rstd");
  const Operand& gamma = call.input("gamma");
  if (call.text("data_format") != "NCHW" || !has_channels_second(x)) return call.unspecified();
  if (!require_shape(call, "C6", dy, x)) return;
  const auto statistics = split_channels(call, gamma, beta...);
  if (!statistics) return;
  require_shape(call, "C7", mean, *statistics);
  require_shape(call, "C7", rstd, *statistics);
  call.require("C4", is_plain_data(x), x.all_positive(), x[1] <= most_channels,
               x[1] / call.integer("num_groups") <= largest_group);
  call.require("C5", alike(x, dy), alike(gamma, mean, rstd), suits(gamma, x));
  const auto parameters = shared_dtype(gamma, mean, beta...);
  if (wants_dx) call.output("dx", x, shared_dtype(x, dy));
  if (call.integer("dgamma_is_require") != 0) call.output("dgamma", gamma, parameters);
  if (call.integer("dbeta_is_require") != 0) call.output("dbeta", gamma, parameters);
}

void group_norm_grad(Call& call) {
  call.require("L1", alike(call.input("x"), call.input("mean")));
  backward(call, call.integer("dx_is_require") != 0, 240000, 8000);
}

void group_norm_swish_grad(Call& call) {
  call.require("C5", alike(call.input("x"), call.input("gamma"), call.input("beta")));
  backward(call, true, kMaxSize, 4000, call.input("beta"));
}

constexpr Clause kRank = semantic("C1", "x is [N,C,...]");
constexpr Clause kParameters = semantic("C2", "gamma and beta are [C]");
constexpr Clause kGroups = semantic("C3", "num_groups is positive and divides C");
constexpr Clause kLimits = device(
    "C4",
    "x has at most 8 dims and only N may be 0, all inputs have one dtype, and num_groups fits in int32");
constexpr Clause kActivatedLimits =
    device("C4", "x has format ND and at most 8 dims and is not empty, and eps > 0");
constexpr Clause kParameterDTypes = device("C5", "gamma and beta share x's dtype or float32");
constexpr Clause kGradient = semantic("C6", "dy has x's shape");
constexpr Clause kStatistics = semantic("C7", "mean and rstd are [N, num_groups]");

const Family kGroupNormV2{
    .operators = {"GroupNormV2(x: {float16 float32 bfloat16}, gamma: {float16 float32 bfloat16}, "
                  "beta: {float16 float32 bfloat16}, num_groups: int, data_format: string = \"NHWC\", "
                  "eps: float = 1e-05, is_training: bool = true) -> y, mean, rstd"},
    .constraints = {kRank, kParameters, kGroups, kLimits},
    .rule = group_norm_v2,
    .examples =
        {
            "(x=float16[3,32,5], gamma=float16[32], beta=float16[32], num_groups=2)",
            "(x=float32[3,8,4,5], gamma=float32[8], beta=float32[8], num_groups=1, data_format=\"NCHW\")",
            "(x=float32[3,16], gamma=float32[16], beta=float32[16], num_groups=2, is_training=false)",
        },
};

/// Source: ops-nn's proto and README of GroupNorm, where data_format has no effect; torch.native_group_norm.
const Family kGroupNorm{
    .operators = {"GroupNorm(x: {float16 float32}, gamma: {float16 float32}, beta: {float16 float32}, "
                  "num_groups: int, data_format: string = \"NCHW\", eps: float = 1e-04, "
                  "is_training: bool = true) -> y, mean, variance"},
    .constraints = {kRank, kParameters, kGroups, kLimits, device("C5", "x has format ND, and eps > 0")},
    .rule = group_norm,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[3,8,4,5], gamma=float16[8], beta=float16[8], num_groups=2)",
                 "(x=float32[3,16], gamma=float32[16], beta=float32[16], num_groups=4, is_training=false)"},
};

/// Source: ops-nn's proto and aclnn pages of GroupNormSilu; torch.native_group_norm. The protos of this and
/// of GroupNormSwish call the statistics 1-D, but also claim to match PyTorch, which agrees with the pages.
const Family kGroupNormSilu{
    .operators = {"GroupNormSilu(x: {float16 float32 bfloat16}, gamma: optional, beta: optional, "
                  "num_groups: int, eps: float = 1e-05, activate_silu: bool = true) -> y, mean, rstd"},
    .constraints = {kRank, kParameters, kGroups, kActivatedLimits, kParameterDTypes,
                    device("L1", "Before Ascend 950, gamma and beta are given", kBefore950)},
    .rule = group_norm_silu,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[3,8,4,5], gamma=float16[8], beta=float16[8], num_groups=2) on Ascend910B",
                 "(x=bfloat16[3,16,5], gamma=float32[16], beta=float32[16], num_groups=4)",
                 "(x=float32[3,6], num_groups=2, activate_silu=false)"},
};

/// Source: ops-nn's proto and aclnn page of GroupNormSwish; torch.native_group_norm.
const Family kGroupNormSwish{
    .operators = {"GroupNormSwish(x: {float16 float32 bfloat16}, gamma, beta, num_groups: int, "
                  "data_format: string = \"NCHW\", eps: float = 1e-05, activate_swish: bool = true, "
                  "swish_scale: float = 1.0) -> y, mean, rstd"},
    .constraints = {kRank, kParameters, kGroups, kActivatedLimits, kParameterDTypes},
    .rule = group_norm_swish,
    .identities = {"unknown-rank(x)"},
    .examples =
        {"(x=float16[3,8,4,5], gamma=float16[8], beta=float16[8], num_groups=2)",
         "(x=bfloat16[3,16], gamma=float32[16], beta=float32[16], num_groups=4, activate_swish=false)"},
};

/// Source: ops-nn's proto and README of GroupNormSiluQuant; torch.native_group_norm.
const Family kGroupNormSiluQuant{
    .operators = {"GroupNormSiluQuant(x: {float16 bfloat16}, gamma: optional, beta: optional, "
                  "quantScale: {float32}, num_groups: int, eps: float = 1e-05, activate_silu: bool = true) "
                  "-> yOut, meanOut, rstdOut"},
    .constraints = {kRank, kParameters, kGroups,
                    device("C4", "x has format ND and at most 8 dims, N and C are not 0, and eps > 0"),
                    device("C5", "gamma and beta have x's dtype"),
                    semantic("C6", "quantScale is [1] or [C]")},
    .rule = group_norm_silu_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {"(x=float16[3,8,4,5], gamma=float16[8], beta=float16[8], quantScale=float32[1], num_groups=2)",
         "(x=bfloat16[3,16,5], quantScale=float32[16], num_groups=4)"},
};

/// Source: ops-nn's proto, README and aclnn page of GroupNormGrad; autograd of torch.native_group_norm.
const Family kGroupNormGrad{
    .operators = {"GroupNormGrad(dy: {float16 float32 bfloat16}, mean, rstd, x: {float16 float32 bfloat16}, "
                  "gamma, num_groups: int, data_format: string = \"NCHW\", dx_is_require: bool = true, "
                  "dgamma_is_require: bool = true, dbeta_is_require: bool = true) -> dx, dgamma, dbeta"},
    .constraints = {kRank, semantic("C2", "gamma is [C]"), kGroups,
                    device("C4",
                           "x has format ND and at most 8 dims and is not empty, with at most 240000 "
                           "channels and 8000 in a group"),
                    device("C5", "dy has x's dtype, and mean, rstd and gamma share it or float32"), kGradient,
                    kStatistics, device("L1", "On Atlas A2 and A3, mean has x's dtype", kAtlasA2A3)},
    .rule = group_norm_grad,
    .identities = {"unknown-rank(dy, x, gamma)"},
    .examples =
        {
            "(dy=float32[3,8,4,5], mean=float32[3,2], rstd=float32[3,2], x=float32[3,8,4,5], "
            "gamma=float32[8], num_groups=2) on Ascend910B",
            "(dy=float16[3,16], mean=float32[3,4], rstd=float32[3,4], x=float16[3,16], gamma=float32[16], "
            "num_groups=4, dbeta_is_require=false)",
        },
};

/// Source: ops-nn's aclnn page of GroupNormSwishGrad; PyTorch's autograd. The page gives dgamma the shape of
/// gamma, as PyTorch does, though its sample allocates [C, 1].
const Family kGroupNormSwishGrad{
    .operators = {"GroupNormSwishGrad(dy: {float16 float32 bfloat16}, mean, rstd, "
                  "x: {float16 float32 bfloat16}, gamma, beta, num_groups: int, "
                  "data_format: string = \"NCHW\", swish_scale: float = 1.0, dgamma_is_require: bool = true, "
                  "dbeta_is_require: bool = true) -> dx, dgamma, dbeta"},
    .constraints = {kRank, kParameters, kGroups,
                    device("C4",
                           "x has format ND and at most 8 dims and is not empty, with at most 4000 "
                           "channels in a group"),
                    device("C5", "The inputs have one dtype"), kGradient, kStatistics},
    .rule = group_norm_swish_grad,
    .identities = {"unknown-rank(dy, x, gamma)"},
    .examples =
        {
            "(dy=float32[3,8,4,5], mean=float32[3,2], rstd=float32[3,2], x=float32[3,8,4,5], "
            "gamma=float32[8], beta=float32[8], num_groups=2)",
            "(dy=float16[3,16], mean=float16[3,4], rstd=float16[3,4], x=float16[3,16], gamma=float16[16], "
            "beta=float16[16], num_groups=4, dgamma_is_require=false)",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::group
