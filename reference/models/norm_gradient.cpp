// Gradients of the normalisations over the last dims. The first input is dy.
#include <algorithm>
#include <array>
#include <span>

#include "norm.h"

namespace infercheck::reference::norm::gradient {
namespace {

/// Requires C1 and C3, and gives the first axis that is normalised.
std::optional<std::int64_t> split_axes(Call& call, const auto&... data) {
  const Operand& dy = call.input("dy");
  if (!(require_shape(call, "C3", data, dy) && ...)) return {};
  const auto first = first_normalised(call, dy);
  if (first) call.require("C2", is_plain_data(dy), dy.all_positive());
  return first;
}

void require_statistics(Call& call, std::int64_t first, const auto&... statistics) {
  const Dims shape = reduced_from(call.input("dy"), first);
  (require_shape(call, "C5", statistics, shape), ...);
  call.require("C4", (statistics.dtype() == DType::float32)...);
}

/// Whether a statistic has these dims once trailing 1s are ignored in both.
Condition has_rows(const Operand& statistic, Dims rows) {
  if (!statistic.rank().known()) return Dim::unknown(0, 1) == 1;
  const std::int64_t rank = std::max(statistic.size(), rows.size());
  return statistic + Dims::repeat(1, rank - statistic.size()) == rows + Dims::repeat(1, rank - rows.size());
}

/// Gives the gradients that `wanted` asks for. The third input is rstd or the variance.
void layer_norm_backward(Call& call, std::span<const std::int64_t> wanted, std::optional<DType> parameters) {
  const Operand& dy = call.input("dy");
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const auto first = split_axes(call, x);
  if (!first) return;
  require_statistics(call, *first, call.input(2), call.input("mean"));
  call.require("C4", alike(dy, x, gamma));
  if (wanted[0] != 0) call.output("pd_x", x, shared_dtype(x, dy));
  if (wanted[1] != 0) call.output("pd_gamma", gamma, parameters);
  if (wanted[2] != 0) call.output("pd_beta", gamma, parameters);
}

void layer_norm_grad(Call& call) {
  // The proto gives the parameters' gradients gamma's dtype; the README allows float32 too.
  const bool settled = call.input("gamma").dtype() == DType::float32;
  layer_norm_backward(call, std::array<std::int64_t, 3>{1, 1, 1},
                      settled ? std::optional(DType::float32) : std::nullopt);
}

void layer_norm_grad_v3(Call& call) {
  const std::span<const std::int64_t> mask = call.attribute("output_mask").ints;
  if (!call.require("C6", mask.size() == 3)) return;
  call.require("L1", !std::ranges::contains(mask, 0));
  layer_norm_backward(call, mask, call.input("gamma").dtype());
}

void add_layer_norm_grad(Call& call) {
  const Operand& dy = call.input("dy");
  const Operand& x1 = call.input("x1");
  const Operand& x2 = call.input("x2");
  const Operand& dsum = call.input("dsum");
  const Operand& gamma = call.input("gamma");
  const auto first = split_axes(call, x1, x2, dsum);
  if (!first) return;
  for (const Operand* statistic : {&call.input("rstd"), &call.input("mean")}) {
    call.require("C5", has_rows(*statistic, dy.before(*first)));
    call.require("C6", statistic->rank() == dy.rank());
  }
  call.require("C4", alike(dy, x1, x2, gamma, dsum));
  call.output("dx", dy, shared_dtype(dy, x1, x2));
  call.output("dgamma", gamma, DType::float32);
  call.output("dbeta", gamma, DType::float32);
}

void deep_norm_grad(Call& call) {
  const Operand& dy = call.input("dy");
  const Operand& x = call.input("x");
  const Operand& gx = call.input("gx");
  const Operand& gamma = call.input("gamma");
  const auto first = split_axes(call, x, gx);
  if (!first) return;
  require_statistics(call, *first, call.input("mean"), call.input("rstd"));
  call.require("C4", alike(dy, x, gx, gamma));
  call.require("C6", *first >= 1, dy.product() <= kMaxSize / 4);
  call.output("dx", dy, shared_dtype(dy, x, gx));
  call.output("dgx", dy, shared_dtype(dy, x, gx));
  call.output("dbeta", gamma, DType::float32);
  call.output("dgamma", gamma, DType::float32);
}

void rms_norm_grad(Call& call) {
  const Operand& dy = call.input("dy");
  const Operand& x = call.input("x");
  const Operand& rstd = call.input("rstd");
  const Operand& gamma = call.input("gamma");
  const auto first = split_axes(call, x);
  if (!first) return;
  call.require("C5", has_rows(rstd, dy.before(*first)));
  call.require("C4", alike(dy, x), suits(gamma, x));
  call.require("C6", *first >= 1, rstd.rank().within(1, 8));
  require_on_inference_chips(call, x);
  call.output("dx", dy, shared_dtype(dy, x));
  call.output("dgamma", gamma, DType::float32);
}

constexpr Clause kLimits = device("C2", "dy has format ND and at most 8 dims, and is not empty");
constexpr Clause kData = semantic("C3", "The data and its gradients have one shape");
constexpr Clause kDTypes = device("C4", "The statistics are float32, and the other inputs have one dtype");
constexpr Clause kStatistics = semantic("C5", "The statistics have dy's shape with each normalised dim 1");
constexpr Clause kRows =
    semantic("C5", "Apart from trailing 1s, the statistics have the dims before gamma's");

/// Source: ops-nn's proto, README and graph page of LayerNormGrad; autograd of torch.native_layer_norm.
const Family kLayerNormGrad{
    .operators =
        {"LayerNormGrad(dy: {float32 float16 bfloat16}, x: {float32 float16 bfloat16}, variance, mean, "
         "gamma) -> pd_x, pd_gamma, pd_beta"},
    .constraints = {kGamma, kLimits, kData, kDTypes, kStatistics},
    .rule = layer_norm_grad,
    .identities = {"unknown-rank(dy, x, gamma)"},
    .examples =
        {
            "(dy=float32[2,3,8], x=float32[2,3,8], variance=float32[2,3,1], mean=float32[2,3,1], "
            "gamma=float32[8])",
            "(dy=float16[2,3,4], x=float16[2,3,4], variance=float32[2,1,1], mean=float32[2,1,1], "
            "gamma=float16[3,4])",
        },
};

/// Source: ops-nn's proto, README and graph page of LayerNormGradV3; autograd of torch.native_layer_norm.
const Family kLayerNormGradV3{
    .operators =
        {"LayerNormGradV3(dy: {float32 float16 bfloat16}, x: {float32 float16 bfloat16}, rstd, mean, "
         "gamma, output_mask: [bool] = [true,true,true]) -> pd_x, pd_gamma, pd_beta"},
    .constraints = {kGamma, kLimits, kData, kDTypes, kStatistics, semantic("C6", "output_mask has 3 entries"),
                    device("L1", "On Atlas A2 and A3, output_mask is all true", kAtlasA2A3)},
    .rule = layer_norm_grad_v3,
    .identities = {"unknown-rank(dy, x, gamma)"},
    .examples =
        {
            "(dy=float32[2,3,8], x=float32[2,3,8], rstd=float32[2,3,1], mean=float32[2,3,1], "
            "gamma=float32[8]) "
            "on Ascend910B",
            "(dy=float16[2,3,4], x=float16[2,3,4], rstd=float32[2,1,1], mean=float32[2,1,1], "
            "gamma=float16[3,4], output_mask=[true,true,false])",
        },
};

/// Source: ops-nn's proto, README and aclnn page of AddLayerNormGrad; autograd of torch.native_layer_norm.
const Family kAddLayerNormGrad{
    .operators =
        {"AddLayerNormGrad(dy: {float32 float16 bfloat16}, x1, x2, rstd: {float32}, mean: {float32}, "
         "gamma, dsum: optional) -> dx, dgamma, dbeta"},
    .constraints = {kGamma, kLimits, kData, kDTypes, kRows, device("C6", "The statistics have dy's rank")},
    .rule = add_layer_norm_grad,
    .identities = {"unknown-rank(dy, x1, x2, gamma)"},
    .examples =
        {
            "(dy=float16[2,3,16], x1=float16[2,3,16], x2=float16[2,3,16], rstd=float32[2,3,1], "
            "mean=float32[2,3,1], gamma=float16[16], dsum=float16[2,3,16])",
            "(dy=float32[2,3,4], x1=float32[2,3,4], x2=float32[2,3,4], rstd=float32[2,1,1], "
            "mean=float32[2,1,1], gamma=float32[3,4])",
        },
};

/// Source: ops-nn's README of DeepNormGrad; autograd of torch.native_layer_norm.
const Family kDeepNormGrad{
    .operators =
        {"DeepNormGrad(dy: {float32 float16 bfloat16}, x, gx, gamma, mean: {float32}, rstd: {float32}, "
         "alpha: float = 0.3) -> dx, dgx, dbeta, dgamma"},
    .constraints = {kGamma, kLimits, kData, kDTypes, kStatistics,
                    device("C6", "dy has more dims than gamma, and fewer than 2^61 elements")},
    .rule = deep_norm_grad,
    .identities = {"unknown-rank(dy, x, gx, gamma)"},
    .examples =
        {
            "(dy=float16[2,3,16], x=float16[2,3,16], gx=float16[2,3,16], gamma=float16[16], "
            "mean=float32[2,3,1], rstd=float32[2,3,1])",
            "(dy=float32[2,3,4], x=float32[2,3,4], gx=float32[2,3,4], gamma=float32[3,4], "
            "mean=float32[2,1,1], "
            "rstd=float32[2,1,1])",
        },
};

/// Source: ops-nn's proto, README and graph page of RmsNormGrad; autograd of torch.nn.functional.rms_norm.
const Family kRmsNormGrad{
    .operators =
        {"RmsNormGrad(dy: {float32 float16 bfloat16}, x: {float32 float16 bfloat16}, rstd: {float32}, "
         "gamma: {float32 float16 bfloat16}) -> dx, dgamma"},
    .constraints = {kGamma, kLimits, kData, device("C4", "dy has x's dtype, and gamma has it or float32"),
                    kRows, device("C6", "dy has more dims than gamma, and rstd has 1 to 8"), kInferenceChips},
    .rule = rms_norm_grad,
    .identities = {"unknown-rank(dy, x, gamma)"},
    .examples =
        {
            "(dy=float16[2,3,16], x=float16[2,3,16], rstd=float32[2,3,1], gamma=float16[16]) on Ascend310P",
            "(dy=bfloat16[2,3,4], x=bfloat16[2,3,4], rstd=float32[2], gamma=float32[3,4])",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::gradient
