#pragma once

#include "platform/soc_spec.h"
#include "register/op_impl_registry.h"

namespace Ops::Base {

/// [1] for a scalar.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

/// For tiling, which never runs.
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext*) { infercheck::host::unsupported(); }

}  // namespace Ops::Base
