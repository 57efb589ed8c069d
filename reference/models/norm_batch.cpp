// Normalisation of each channel over the batch.
#include "norm.h"

namespace infercheck::reference::norm::batch {
namespace {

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
}  // namespace infercheck::reference::norm::batch
