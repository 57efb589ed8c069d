#pragma once

#include "exe_graph/runtime/infer_shape_context.h"

namespace gert {

/// For format functions that share a file with shape functions. They compile and link, and never run.
class InferFormatContext : public InferShapeContext {
 public:
  StorageFormat* GetInputFormat(size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetRequiredInputFormat(size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetOptionalInputFormat(size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetDynamicInputFormat(size_t, size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetOutputFormat(size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetRequiredOutputFormat(size_t) { infercheck::host::unsupported(); }
  StorageFormat* GetDynamicOutputFormat(size_t, size_t) { infercheck::host::unsupported(); }
};

}  // namespace gert
