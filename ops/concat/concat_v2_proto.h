#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Concat with the axis last.
REG_OP(ConcatV2)
    .DYNAMIC_INPUT(x, TensorType({BasicType(), DT_BOOL, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN,
                                  DT_FLOAT8_E8M0}))
    .INPUT(concat_dim, TensorType::IndexNumberType())
    .OUTPUT(y,
            TensorType({BasicType(), DT_BOOL, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0}))
    .ATTR(N, Int, 1)
    .OP_END_FACTORY_REG(ConcatV2)

}  // namespace ge
