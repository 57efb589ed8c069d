#pragma once

#include <vector>

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/op_host/util/opbase_export.h"

namespace Ops::Base {

/// 1 yields to any dim, and -1 to any other. The result is overwritten before the second operand is read.
bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);

/// Broadcasts the first two instances, or the first `count`, into output 0.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count);

}  // namespace Ops::Base
