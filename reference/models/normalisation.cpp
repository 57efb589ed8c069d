// Normalisation: a result of the input's shape, and the statistics that were reduced from it.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

/// The shape of x with the axes from `first` on reduced to 1.
Dims reduced_from(Dims x, std::int64_t first) { return x.before(first) + Dims::repeat(1, x.size() - first); }

/// Parameters may be kept in float32 beside narrower data.
bool suits(const Operand& parameter, const Operand& x) {
  return !parameter.present() || parameter.dtype() == x.dtype() || parameter.dtype() == DType::float32;
}

void rms_norm_of(Call& call, const Operand& x) {
  const Operand& gamma = call.input("gamma");
  if (!call.require("C1", gamma.rank().within(1, x.rank()))) return;
  const std::int64_t first = x.size() - gamma.size();
  call.require("C1", gamma == x.from(first));
  call.require("C2", x.rank() <= 8, gamma.all_positive(), suits(gamma, x), call.real("epsilon") >= 0);
  call.output("y", x, x.dtype());
  call.output("rstd", reduced_from(x, first), DType::float32);
}

void add_rms_norm(Call& call) {
  const Operand& x1 = call.input("x1");
  const Operand& x2 = call.input("x2");
  if (!call.require("C3", x1.rank() == x2.rank())) return;
  call.require("C3", x1 == x2);
  call.require("C4", x2.dtype() == x1.dtype(), call.input("gamma").dtype() == x1.dtype());
  rms_norm_of(call, x1);
  call.output("x", x1, x1.dtype());
}

void finish_layer_norm(Call& call, std::int64_t first, DType statistics) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  const bool alike = !gamma.present() || !beta.present() || gamma.dtype() == beta.dtype();
  call.require("C3", x.rank() <= 8, x.from(first).all_positive(), suits(gamma, x), suits(beta, x), alike);
  call.output("y", x, x.dtype());
  call.output("mean", reduced_from(x, first), statistics);
  call.output("rstd", reduced_from(x, first), statistics);
}

void require_parameters(Call& call, Dims shape) {
  for (const Operand* parameter : {&call.input("gamma"), &call.input("beta")}) {
    if (parameter->present() && call.require("C2", parameter->rank() == shape.rank())) {
      call.require("C2", *parameter == shape);
    }
  }
}

void layer_norm_from_axis(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t first = call.axis("C1", call.integer("begin_norm_axis"), x.rank());
  require_parameters(call, x.from(call.axis("C1", call.integer("begin_params_axis"), x.rank())));
  finish_layer_norm(call, first, call.input("gamma").dtype());
}

void layer_norm_over_shape(Call& call) {
  const Operand& x = call.input("x");
  const Operand& normalized_shape = call.input("normalized_shape");
  // The documentation speaks only of a list, and a scalar could stand for a list of one.
  if (normalized_shape.rank() == 0) return call.unspecified();
  if (!call.require("C1", normalized_shape.rank() == 1)) return;
  if (!call.require("C1", normalized_shape[0].within(1, x.size()))) return;
  const std::int64_t first = x.size() - normalized_shape[0].each();
  call.require("C1", normalized_shape.values() == x.from(first));
  require_parameters(call, x.from(first));
  finish_layer_norm(call, first, DType::float32);
}

void group_norm(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t groups = call.integer("num_groups");
  if (!call.require("C1", x.rank() >= 2)) return;
  require_parameters(call, {x[1]});
  if (!call.require("C3", x[1].multiple_of(groups))) return;
  const bool one_dtype = call.input("gamma").dtype() == x.dtype() && call.input("beta").dtype() == x.dtype();
  call.require("C4", x.rank() <= 8, x.from(1).all_positive(), one_dtype, groups <= INT32_MAX);
  const std::optional<DType> statistics = one_dtype ? std::optional(x.dtype()) : std::nullopt;
  call.output("y", x, x.dtype());
  call.output("mean", {x[0], groups}, statistics);
  call.output("rstd", {x[0], groups}, statistics);
}

void batch_norm(Call& call) {
  const Operand& x = call.input("x");
  const Operand& weight = call.input("weight");
  const Operand& bias = call.input("bias");
  const Operand& mean = call.input("running_mean");
  const Operand& variance = call.input("running_var");
  const bool planar = x.format() == Format::nchw || x.format() == Format::nhwc;
  // No other format says where the channels are.
  if (!planar && x.format() != Format::ncdhw && x.format() != Format::ndhwc) return call.unspecified();
  if (!call.require("C1", x.rank() == (planar ? 4 : 5))) return;
  const Dims channels{x[x.format() == Format::nchw || x.format() == Format::ncdhw ? 1 : -1]};
  for (const Operand* vector : {&weight, &bias, &mean, &variance}) {
    if (call.require("C2", vector->rank() == 1)) call.require("C2", *vector == channels);
  }
  call.require("C3", x.all_positive(), suits(weight, x), suits(mean, x), bias.dtype() == weight.dtype(),
               variance.dtype() == mean.dtype());
  call.require("C4", call.integer("is_training") != 0);
  call.output("y", x, x.dtype());
  call.output("running_mean", channels, mean.dtype());
  call.output("running_var", channels, variance.dtype());
  call.output("save_mean", channels, DType::float32);
  call.output("save_rstd", channels, DType::float32);
}

constexpr Clause kGamma = semantic("C1", "gamma's shape is one or more of the last dims of the data");
constexpr Clause kRmsLimits = device(
    "C2", "The data has at most 8 dims, gamma is not empty and has its dtype or float32, and epsilon >= 0");
constexpr Clause kLayerLimits = device(
    "C3", "x has at most 8 dims, no normalised dim is 0, and gamma and beta share x's dtype or float32");

const Family kRmsNorm{
    .operators = {"RmsNorm(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "epsilon: float = 1e-06) -> y, rstd"},
    .constraints = {kGamma, kRmsLimits},
    .rule = [](Call& call) { rms_norm_of(call, call.input("x")); },
    .identities = {"unknown-rank(x, gamma)"},
    .examples = {"(x=float16[2,3,8], gamma=float16[8])", "(x=float32[2,3,4], gamma=float32[3,4])",
                 "(x=bfloat16[5], gamma=bfloat16[5], epsilon=0.5)"},
};

const Family kAddRmsNorm{
    .operators = {"AddRmsNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, "
                  "gamma: {float32 float16 bfloat16}, epsilon: float = 1e-06) -> y, rstd, x"},
    .constraints = {kGamma, kRmsLimits, semantic("C3", "x1 and x2 have one shape"),
                    device("C4", "x1, x2 and gamma have one dtype")},
    .rule = add_rms_norm,
    .identities = {"commutative(x1, x2)", "unknown-rank(x1, x2, gamma)"},
    .examples = {"(x1=float16[2,3,8], x2=float16[2,3,8], gamma=float16[8])",
                 "(x1=float32[2,3,4], x2=float32[2,3,4], gamma=float32[3,4])"},
};

const Family kLayerNormV3{
    .operators = {"LayerNormV3(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "beta: {float32 float16 bfloat16}, begin_norm_axis: int = 0, begin_params_axis: int = 0, "
                  "epsilon: float = 1e-05) -> y, mean, rstd"},
    .constraints = {semantic("C1", "begin_norm_axis and begin_params_axis are axes of x"),
                    semantic("C2", "gamma and beta have x's dims from begin_params_axis on"), kLayerLimits},
    .rule = layer_norm_from_axis,
    .identities = {"axis-alias(x, begin_norm_axis)"},
    .examples =
        {
            "(x=float16[2,3,8], gamma=float16[8], beta=float16[8], begin_norm_axis=-1, begin_params_axis=-1)",
            "(x=float16[2,3,4], gamma=float32[4], beta=float32[4], begin_norm_axis=1, begin_params_axis=2)",
            "(x=float32[2,3], gamma=float32[2,3], beta=float32[2,3])",
        },
};

const Family kLayerNormV4{
    .operators = {"LayerNormV4(x: {float32 float16 bfloat16}, normalized_shape: {int32 int64}, "
                  "gamma: optional {float32 float16 bfloat16}, beta: optional {float32 float16 bfloat16}, "
                  "epsilon: float = 1e-05) -> y, mean, rstd"},
    .constraints = {semantic("C1", "normalized_shape lists one or more of the last dims of x"),
                    semantic("C2", "gamma and beta, if given, have those dims"), kLayerLimits},
    .rule = layer_norm_over_shape,
    .examples =
        {
            "(x=float16[5,3,8], normalized_shape=int32[1], gamma=float16[8], beta=float16[8])",
            "(x=float16[5,3,4], normalized_shape=int32[2], gamma=float32[3,4], beta=float32[3,4])",
            "(x=float32[5,3], normalized_shape=int32[1])",
        },
};

const Family kGroupNormV2{
    .operators = {"GroupNormV2(x: {float16 float32 bfloat16}, gamma: {float16 float32 bfloat16}, "
                  "beta: {float16 float32 bfloat16}, num_groups: int, data_format: string = \"NHWC\", "
                  "eps: float = 1e-05, is_training: bool = true) -> y, mean, rstd"},
    .constraints = {semantic("C1", "x is [N,C,...]"), semantic("C2", "gamma and beta are [C]"),
                    semantic("C3", "num_groups is positive and divides C"),
                    device("C4",
                           "x has at most 8 dims and only N may be 0, all inputs have one dtype, and "
                           "num_groups fits in int32")},
    .rule = group_norm,
    .examples =
        {
            "(x=float16[3,32,5], gamma=float16[32], beta=float16[32], num_groups=2)",
            "(x=float32[3,8,4,5], gamma=float32[8], beta=float32[8], num_groups=1, data_format=\"NCHW\")",
            "(x=float32[3,16], gamma=float32[16], beta=float32[16], num_groups=2, is_training=false)",
        },
};

const Family kBatchNormV3{
    .operators = {"BatchNormV3(x: {float32 float16 bfloat16}, weight: {float32 float16 bfloat16}, "
                  "bias: {float32 float16 bfloat16}, running_mean: {float32 float16 bfloat16}, "
                  "running_var: {float32 float16 bfloat16}, epsilon: float = 1e-05, momentum: float = 0.1, "
                  "is_training: bool = true) -> y, running_mean, running_var, save_mean, save_rstd"},
    .constraints = {semantic("C1", "x has the rank of its format"),
                    semantic("C2", "weight, bias, running_mean and running_var are [C]"),
                    device("C3", "x is not empty, and each pair of vectors shares x's dtype or float32"),
                    device("C4", "is_training is true")},
    .rule = batch_norm,
    .examples =
        {
            "(x=float32[2,3,4,5]@NCHW, $1=float32[3], $2=float32[3], $3=float32[3], $4=float32[3])",
            "(x=float16[2,4,5,3]@NHWC, $1=float16[3], $2=float16[3], $3=float32[3], $4=float32[3])",
            "(x=float16[2,3,4,5,6]@NCDHW, $1=float32[3], $2=float32[3], $3=float32[3], $4=float32[3])",
            "(x=float32[2,4,5,6,3]@NDHWC, $1=float32[3], $2=float32[3], $3=float32[3], $4=float32[3])",
        },
};

}  // namespace
}  // namespace infercheck::reference
