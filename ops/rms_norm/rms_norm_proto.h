#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// y = x * rstd * gamma, where rstd is the reciprocal root mean square of x over the last axes, which gamma
/// spans.
REG_OP(RmsNorm)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .INPUT(gamma, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(rstd, TensorType({DT_FLOAT}))
    .ATTR(epsilon, Float, 1e-6F)
    .OP_END_FACTORY_REG(RmsNorm)

}  // namespace ge
