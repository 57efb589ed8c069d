#pragma once

#include "graph/operator_reg.h"

namespace ge {

/// Rotates query and key in place, over as much of their last axis as cos and sin cover. layout is 1 (BSND),
/// 2 (SBND), 3 (BNSD) or 4 (TND); rotary_mode is half, interleave or quarter.
REG_OP(ApplyRotaryPosEmb)
    .INPUT(query, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .INPUT(key, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .INPUT(cos, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .INPUT(sin, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OUTPUT(query, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OUTPUT(key, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .ATTR(layout, Int, 1)
    .ATTR(rotary_mode, String, "half")
    .OP_END_FACTORY_REG(ApplyRotaryPosEmb)

}  // namespace ge
