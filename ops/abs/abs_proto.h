#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// The absolute value of each element.
REG_OP(Abs)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_DOUBLE, DT_INT8, DT_INT16, DT_INT32, DT_INT64,
                          DT_UINT8, DT_BOOL, DT_COMPLEX32, DT_COMPLEX64}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16, DT_DOUBLE, DT_INT8, DT_INT16, DT_INT32, DT_INT64,
                           DT_UINT8, DT_BOOL}))
    .OP_END_FACTORY_REG(Abs)

}  // namespace ge
