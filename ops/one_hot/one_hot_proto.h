#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Adds an axis of length depth, along which y is on_value at the index that x holds and off_value elsewhere.
REG_OP(OneHot)
    .INPUT(x, TensorType({DT_UINT8, DT_INT32, DT_INT64}))
    .INPUT(depth, TensorType::IndexNumberType())
    .INPUT(on_value, TensorType::BasicType())
    .INPUT(off_value, TensorType::BasicType())
    .OUTPUT(y, TensorType::BasicType())
    .ATTR(axis, Int, -1)
    .OP_END_FACTORY_REG(OneHot)

}  // namespace ge
