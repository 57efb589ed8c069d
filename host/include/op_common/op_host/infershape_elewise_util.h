#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/op_host/util/opbase_export.h"

namespace Ops::Base {

/// Copies input 0 to output 0, and looks at nothing else.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);

}  // namespace Ops::Base
