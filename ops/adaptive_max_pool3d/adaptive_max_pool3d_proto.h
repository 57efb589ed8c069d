#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// The maximum of each window of x = [N, C, D, H, W] or [C, D, H, W], and where it was found. output_size has
/// three entries, one for all three axes, or none to keep them. indices_dtype is 3 (int32) or 9 (int64).
REG_OP(AdaptiveMaxPool3d)
    .INPUT(x, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OUTPUT(indices, TensorType({DT_INT32, DT_INT64}))
    .REQUIRED_ATTR(output_size, ListInt)
    .ATTR(indices_dtype, Int, 3)
    .OP_END_FACTORY_REG(AdaptiveMaxPool3d)

}  // namespace ge
