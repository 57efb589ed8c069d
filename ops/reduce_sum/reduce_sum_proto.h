#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// The sum of x over axes, which keep_dims leaves as dims of 1. No axes means all, unless
/// noop_with_empty_axes.
REG_OP(ReduceSum)
    .INPUT(x, TensorType::NumberType())
    .INPUT(axes, TensorType::IndexNumberType())
    .OUTPUT(y, TensorType::NumberType())
    .ATTR(keep_dims, Bool, false)
    .ATTR(noop_with_empty_axes, Bool, true)
    .OP_END_FACTORY_REG(ReduceSum)

}  // namespace ge
