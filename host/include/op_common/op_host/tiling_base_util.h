#pragma once

#include "platform/soc_spec.h"
#include "register/op_impl_registry.h"

namespace Ops::Base {

/// [1] for a scalar.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

bool IsRegbaseSocVersion(const gert::TilingContext* context);
bool IsRegbaseSocVersion(const gert::TilingParseContext* context);

}  // namespace Ops::Base
