#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Multiplies the two halves of x along the axis `dim`, whose size must be even.
REG_OP(Halve)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .ATTR(dim, Int, -1)
    .OP_END_FACTORY_REG(Halve)

}  // namespace ge
