#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Concat with the axis as an attribute.
REG_OP(ConcatD)
    .DYNAMIC_INPUT(x, TensorType({BasicType(), DT_BOOL, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN,
                                  DT_FLOAT8_E8M0}))
    .OUTPUT(y,
            TensorType({BasicType(), DT_BOOL, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0}))
    .REQUIRED_ATTR(concat_dim, Int)
    .ATTR(N, Int, 1)
    .OP_END_FACTORY_REG(ConcatD)

}  // namespace ge
