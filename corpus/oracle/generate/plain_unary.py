"""Operators of one tensor. Their counterparts refuse no shape that the models reject.

Dawsn, Expint, FresnelCos, FresnelSin and Spence have no counterpart outside SciPy.
"""

from functools import partial

import torch
from common import Tables
from members import BOOL, FLOAT32, FLOATS, INTEGERS, NUMBERS, Member, alike, element_wise, family
from torch import Tensor
from torch.nn import functional

COMPLEX = ("complex64", "complex128")
x = partial(Member, "x")
untyped_x = partial(Member, "x", untyped=[0])
input_x = partial(Member, "input_x")


def adjacent_difference(x: Tensor) -> Tensor:
    flat = x.flatten()
    return (torch.diff(flat, prepend=flat[:1]) != 0).view_as(x)


def fast_gelu_v2(x: Tensor) -> Tensor:
    return x * (x.sign() * (0.5 - 0.1444 * ((0.7071 * x.abs()).clamp(max=1.769) - 1.769) ** 2) + 0.5)


def fake_quantise(x: Tensor, low: Tensor, high: Tensor) -> list[Tensor]:
    y = torch.fake_quantize_per_tensor_affine(x, (high - low.clamp(max=0)).item() / 255, 0, 0, 255)
    return [y, x >= low, x <= high, y - x.clamp(low, high)]


ANY_RANK = {
    "Abs": x(torch.abs, NUMBERS + COMPLEX),
    "Acos": x(torch.acos),
    "Acosh": x(torch.acosh),
    "AdaCast": x(lambda x: (x.float() / 65535).half(), ["uint16"]),
    "Adds": x(lambda x: torch.add(x, 1.0)),
    "AdjacentDifference": untyped_x(adjacent_difference),
    "AngleV2": untyped_x(torch.angle),
    "Asin": x(torch.asin),
    "Asinh": x(torch.asinh),
    "Atan": untyped_x(torch.atan),
    "Atanh": x(torch.atanh),
    "BesselI0e": x(torch.special.i0e),
    "BesselI1e": x(torch.special.i1e),
    "Cast": untyped_x(Tensor.float, NUMBERS),
    "Ceil": x(torch.ceil),
    "Celu": x(functional.celu),
    "CeluV2": x(functional.celu),
    "ComplexAbs": x(torch.abs, ["complex64"]),
    "Conj": Member("input", torch.conj, COMPLEX, untyped=[0]),
    "Cos": x(torch.cos),
    "Cosh": untyped_x(torch.cosh),
    "DataFormatDimMap": x(lambda x: torch.tensor([0, 2, 3, 1], dtype=x.dtype)[x], INTEGERS),
    "Elu": x(functional.elu),
    "Erf": x(torch.erf),
    "Erfc": x(torch.erfc),
    "Erfinv": input_x(torch.erfinv),
    "Exp": x(torch.exp),
    "Expm1": x(torch.expm1),
    "FastGelu": x(lambda x: x * torch.sigmoid(1.702 * x)),
    "FastGeluV2": x(fast_gelu_v2),
    "Fills": x(lambda x: torch.fill(x, 1.0)),
    "Floor": x(torch.floor),
    "Gelu": x(partial(functional.gelu, approximate="tanh")),
    "GeluV2": x(functional.gelu, attributes={"approximate": ["none", "tanh"]}),
    "HardShrink": input_x(functional.hardshrink),
    "HardSigmoid": input_x(functional.hardsigmoid),
    "HardSwish": untyped_x(functional.hardswish),
    "Identity": x(torch.nn.Identity(), NUMBERS),
    "Invert": x(torch.bitwise_not, INTEGERS),
    "IsFinite": x(torch.isfinite),
    "IsInf": x(torch.isinf),
    "IsNan": x(torch.isnan),
    "IsNegInf": x(torch.isneginf),
    "IsPosInf": x(torch.isposinf),
    "LeakyRelu": x(functional.leaky_relu, attributes={"negative_slope": [0.0, 0.2]}),
    "Log": x(torch.log),
    "Log1p": x(torch.log1p),
    "LogSigmoid": x(functional.logsigmoid),
    "LogicalNot": x(torch.logical_not, BOOL),
    "Logit": x(torch.logit),
    "Mish": x(functional.mish),
    "Muls": x(lambda x: torch.mul(x, 1.0)),
    "NanToNum": x(torch.nan_to_num),
    "Neg": x(torch.neg, NUMBERS),
    "OnesLike": x(torch.ones_like, NUMBERS),
    "Power": x(lambda x, power: torch.pow(x, power), attributes={"power": [1.0, 2.5]}),
    "Real": Member("input", torch.real, COMPLEX, untyped=[0]),
    "Reciprocal": x(torch.reciprocal),
    "Relu": x(torch.relu, NUMBERS),
    "Relu6": x(functional.relu6),
    "Relu6D": x(lambda x, scale: functional.hardtanh(x, 0, 6 * scale), attributes={"scale": [1.0, 2.0]}),
    "Rint": x(torch.round),
    "Round": x(torch.round, attributes={"decimals": [0, 2]}),
    "Rsqrt": x(torch.rsqrt),
    "Selu": x(torch.selu),
    # With its default bias of 0, ONNX's Shrink is hardshrink.
    "Shrink": input_x(functional.hardshrink),
    "Sigmoid": x(torch.sigmoid),
    "Sign": x(torch.sign, NUMBERS),
    "Signbit": x(torch.signbit),
    "Sin": x(torch.sin),
    "Sinc": x(torch.sinc),
    "Sinh": x(torch.sinh),
    "Softplus": x(functional.softplus),
    "SoftplusV2": x(functional.softplus, attributes={"beta": [1.0, 2.0]}),
    "Softshrink": untyped_x(functional.softshrink),
    "Softsign": x(functional.softsign),
    "Sqrt": x(torch.sqrt),
    "Square": x(torch.square, NUMBERS),
    "SquaredRelu": x(lambda x: x.relu().square()),
    "Swish": x(functional.silu),
    "Tan": untyped_x(torch.tan),
    "Tanh": x(torch.tanh),
    "TensorMove": x(torch.clone, NUMBERS),
    "TensorRedirect": x(torch.clone, NUMBERS),
    "Threshold": x(lambda x: torch.heaviside(x, x.new_zeros(()))),
    "Trunc": input_x(torch.trunc),
    "ZerosLike": x(torch.zeros_like, NUMBERS),
}

# The models leave a scalar x beside side inputs unspecified.
WITH_SCALARS = {
    "ActsULQ": Member("x clamp_min* clamp_max*", fake_quantise, FLOAT32, untyped=[1, 2, 3]),
    "Dequantize": Member(
        "x min_range*:float32 max_range*:float32",
        lambda x, low, high: x * (high - low) / 255 + low,
        ["uint8"],
    ),
    "ThresholdV2": Member(
        "x threshold* value*", lambda x, limit, value: functional.threshold(x, limit.item(), value.item())
    ),
}

# PyTorch refuses fewer than 2 dims. NumPy takes a vector, and to the models that is only a device's limit.
MATRICES = {
    "Tril": x(torch.tril, attributes={"diagonal": [0, -1, 2]}),
    "Triu": x(torch.triu, attributes={"diagonal": [0, -1, 2]}),
    "Trilu": Member(
        "x k*:int32",
        lambda x, k, upper: (torch.triu if upper else torch.tril)(x, k.item()),
        FLOATS,
        attributes={"upper": [0, 1]},
    ),
}

TABLES: Tables = {
    "same_shape": {
        **family(partial(element_wise, partial(alike, min_rank=0)), ANY_RANK, rejected=0),
        **family(partial(element_wise, alike), WITH_SCALARS, rejected=0),
        **family(partial(element_wise, partial(alike, min_rank=2)), MATRICES, rejected=0),
    }
}
