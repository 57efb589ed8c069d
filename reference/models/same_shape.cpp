// Operators of one tensor, whose outputs have its shape.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/same_shape.cases.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

void copy_shape_as(Call& call, const Roles& roles, std::optional<DType> dtype) {
  const Operand& x = call.input(roles.main[0]);
  require_plain(call, "C1", x);
  expect_scalars(call, "C1", roles);
  write_results(call, roles, x, dtype);
}

void copy_shape(Call& call, const Roles& roles) {
  copy_shape_as(call, roles, call.input(roles.main[0]).dtype());
}

void copy_dtype_unless_integer(Call& call, const Roles& roles) {
  const DType dtype = call.input(roles.main[0]).dtype();
  copy_shape_as(call, roles, kIntegerDTypes.contains(dtype) ? std::nullopt : std::optional(dtype));
}

std::optional<DType> dtype_of_parts(DType complex) {
  if (complex == DType::complex32) return DType::float16;
  if (complex == DType::complex64) return DType::float32;
  return complex == DType::complex128 ? std::optional(DType::float64) : std::nullopt;
}

void take_magnitude(Call& call, const Roles& roles) {
  copy_shape_as(call, roles, dtype_of_parts(call.input(roles.main[0]).dtype()));
}

void take_absolute_value(Call& call, const Roles& roles) {
  const DType dtype = call.input(roles.main[0]).dtype();
  copy_shape_as(call, roles, dtype_of_parts(dtype).value_or(dtype));
}

void copy_matrices(Call& call, const Roles& roles) {
  require_plain(call, "C1", call.input(roles.main[0]), 2);
  copy_shape(call, roles);
}

const Family kSameShape{
    .name = "same-shape",
    // clang-format off
    .operators = {
        "Acosh(x) -> y",
        "Adds(x, value: float = 1.0) -> y",
        "AdjacentDifference(x, y_dtype: int = 3) -> y: untyped",
        "AngleV2(x) -> y: untyped",
        "Asin(x) -> y",
        "Asinh(x) -> y",
        "Atan(x) -> y: untyped",
        "Atanh(x) -> y",
        "BesselI0e(x) -> y",
        "BesselI1e(x) -> y",
        "Cast(x, dst_type: int = 0) -> y: untyped",
        "Ceil(x) -> y",
        "Celu(x, alpha1: float = 1.0, alpha2: float = 1.0, alpha3: float = 1.0) -> y",
        "CeluV2(x, alpha: float = 1.0) -> y",
        "Conj(input) -> output: untyped",
        "Cos(x) -> y",
        "Cosh(x) -> y: untyped",
        R"(DataFormatDimMap(x, src_format: string = "NHWC", dst_format: string = "NCHW") -> y)",
        "Dawsn(x) -> y",
        "Elu(x, alpha: float = 1.0, scale: float = 1.0, input_scale: float = 1.0) -> y",
        "Erf(x) -> y",
        "Erfc(x) -> y",
        "Erfinv(input_x) -> output_y",
        "Exp(x, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> y",
        "Expint(x) -> y",
        "Expm1(x) -> y",
        "FastGelu(x) -> y",
        "FastGeluV2(x) -> y",
        "Fills(x, value: float = 1.0) -> y",
        "Floor(x) -> y",
        "FresnelCos(x) -> y: untyped",
        "FresnelSin(x) -> y",
        "Gelu(x) -> y",
        R"(GeluV2(x, approximate: string = "none") -> y)",
        "HardShrink(input_x, lambd: float = 0.5) -> output_y",
        "HardSigmoid(input_x, alpha: float = 0.16666666, beta: float = 0.5) -> output_y",
        "HardSwish(x) -> y: untyped",
        "Identity(x) -> y",
        "Invert(x) -> y",
        "LeakyRelu(x, negative_slope: float = 0.0) -> y",
        "LogSigmoid(x) -> y",
        "Logit(x, eps: float = -1.0) -> y",
        "Mish(x) -> y",
        "Muls(x, value: float = 1.0) -> y",
        "NanToNum(x, nan: float = 1.0, posinf: float = 1.0, neginf: float = 1.0) -> y",
        "Neg(x) -> y",
        "OnesLike(x) -> y",
        "Power(x, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> y",
        "Real(input, Tout: int = 0) -> output: untyped",
        "Reciprocal(x) -> y",
        "Relu(x) -> y",
        "Relu6(x) -> y",
        "Relu6D(x, scale: float = 1.0) -> y",
        "Rint(x) -> y",
        "Round(x, decimals: int = 0) -> y",
        "Selu(x) -> y",
        "Shrink(input_x, lambd: float = 0.5, bias: float = 0.0) -> output_y",
        "Sigmoid(x) -> y",
        "Sign(x) -> y",
        "Sinc(x) -> y",
        "Softplus(x) -> y",
        "SoftplusV2(x, beta: float = 1.0, threshold: float = 20.0) -> y",
        "Softshrink(x, lambd: float = 0.5) -> y: untyped",
        "Softsign(x) -> y",
        "Spence(x) -> y",
        "Square(x) -> y",
        "SquaredRelu(x) -> y",
        "Swish(x, scale: float = 1.0) -> y",
        "Tan(x) -> y: untyped",
        "TensorMove(x) -> y",
        "TensorRedirect(x) -> output_x",
        "Threshold(x, threshold: float = 0.0) -> y",
        "Trunc(input_x) -> output_y",
        "ZerosLike(x) -> y",
        "ActsULQ(x, clamp_min: scalar, clamp_max: scalar, fixed_min: bool = false, num_bits: int = 8) -> y, clamp_min_mask: untyped, clamp_max_mask: untyped, x_clamped_loss: untyped",
        R"(Dequantize(x, min_range: scalar, max_range: scalar, mode: string = "MIN_COMBINED") -> y: {float32})",
        "ThresholdV2(x, threshold: scalar, value: scalar optional) -> y",
    },
    // clang-format on
    .constraints = {plain_tensors("C1")},
    .rule_by_role = copy_shape,
    .identities = {"unknown-rank($0)"},
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[5], $scalar=float32[1])",
                 "($main=float32[2,1,4,3], $scalar=float32[1])"},
};

/// Of an integer tensor, some of their documents give a floating-point one.
const Family kRealValued{
    .name = "same-shape",
    // clang-format off
    .operators = {
        "Acos(x) -> y",
        "Log(x, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> y",
        "Log1p(x) -> y",
        "Rsqrt(x) -> y",
        "Sin(x) -> y",
        "Sinh(x) -> y",
        "Sqrt(x) -> y",
        "Tanh(x) -> y",
    },
    // clang-format on
    .constraints = kSameShape.constraints,
    .rule_by_role = copy_dtype_unless_integer,
    .identities = kSameShape.identities,
    .examples = kSameShape.examples,
};

/// The declaration says that y has x's dtype. The manual, the OpDef and NumPy give a real one for a complex
/// x.
const Family kAbsolute{
    .name = "same-shape",
    .operators = {"Abs(x) -> y"},
    .constraints = kSameShape.constraints,
    .rule_by_role = take_absolute_value,
    .identities = kSameShape.identities,
    .examples = kSameShape.examples,
};

const Family kMagnitude{
    .name = "same-shape",
    .operators = {"ComplexAbs(x, Tout: dtype = float32) -> y"},
    .constraints = kSameShape.constraints,
    .rule_by_role = take_magnitude,
    .identities = kSameShape.identities,
    .examples = kSameShape.examples,
};

const Family kImageCast{
    .name = "same-shape",
    .operators = {"AdaCast(x, pixel: int = 65535) -> y: {float16}"},
    .constraints = {plain_tensors("C1"), device("L1", "x has at most 4 dims")},
    .rule_by_role = up_to_rank<copy_shape, 4>,
    .identities = kSameShape.identities,
    .examples = kSameShape.examples,
};

const Family kPredicate{
    .name = "predicate",
    // clang-format off
    .operators = {
        "IsFinite(x) -> y: {bool}",
        "IsInf(x) -> y: {bool}",
        "IsNan(x) -> y: {bool}",
        "IsNegInf(x) -> y: {bool}",
        "IsPosInf(x) -> y: {bool}",
        "LogicalNot(x) -> y: {bool}",
        "Signbit(x) -> y: {bool}",
    },
    // clang-format on
    .constraints = {plain_tensors("C1")},
    .rule_by_role = copy_shape,
    .identities = {"unknown-rank($0)"},
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[5], $scalar=float32[1])"},
};

const Family kTriangle{
    .name = "matrices",
    // clang-format off
    .operators = {
        "Tril(x, diagonal: int = 0) -> y",
        "Triu(x, diagonal: int = 0) -> y",
        "Trilu(x, k: scalar optional, upper: int = 0) -> y",
    },
    // clang-format on
    .constraints = {device("C1", "x has format ND and 2 to 8 dims, and is not empty")},
    .rule_by_role = copy_matrices,
    .identities = {"unknown-rank($0)"},
    .examples = {"($main=float16[2,3])", "($main=float32[2,4,4])"},
};

}  // namespace
}  // namespace infercheck::reference::by_role
