#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// The slices of x at indices, along the axis that axis holds. x and indices share their first batch_dims
/// dims.
REG_OP(GatherV2)
    .INPUT(x, TensorType({BasicType(), DT_BOOL, DT_STRING, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0}))
    .INPUT(indices, TensorType::IndexNumberType())
    .INPUT(axis, TensorType::IndexNumberType())
    .OUTPUT(y,
            TensorType({BasicType(), DT_BOOL, DT_STRING, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0}))
    .ATTR(batch_dims, Int, 0)
    .ATTR(is_preprocessed, Bool, false)
    .ATTR(negative_index_support, Bool, false)
    .OP_END_FACTORY_REG(GatherV2)

}  // namespace ge
