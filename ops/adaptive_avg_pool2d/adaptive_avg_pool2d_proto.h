#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// The mean of each window of x = [N, C, H, W] or [C, H, W]. output_size gives the height and width of y.
REG_OP(AdaptiveAvgPool2d)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16, DT_BF16}))
    .REQUIRED_ATTR(output_size, ListInt)
    .OP_END_FACTORY_REG(AdaptiveAvgPool2d)

}  // namespace ge
