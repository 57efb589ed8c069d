#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Cuts x into num_split equal parts along the axis that split_dim holds.
REG_OP(Split)
    .INPUT(split_dim, TensorType({DT_INT32}))
    .INPUT(x, TensorType({BasicType(), DT_BOOL}))
    .DYNAMIC_OUTPUT(y, TensorType({BasicType(), DT_BOOL}))
    .REQUIRED_ATTR(num_split, Int)
    .OP_END_FACTORY_REG(Split)

}  // namespace ge
