#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// swish(a) * b, where a and b are the halves of x along the axis dim.
REG_OP(SwiGlu)
    .INPUT(x, "T")
    .OUTPUT(y, "T")
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .ATTR(dim, Int, -1)
    .OP_END_FACTORY_REG(SwiGlu)

}  // namespace ge
