#pragma once

#include "exe_graph/runtime/continuous_vector.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {

/// Attributes by position. They carry no types: every getter is a cast, and null only past the last.
class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(const infercheck::host::Attributes* attributes) : attributes_(attributes) {}
  RuntimeAttrs(const RuntimeAttrs&) = delete;
  RuntimeAttrs& operator=(const RuntimeAttrs&) = delete;

  size_t GetAttrNum() const;

  template <typename T>
  INFERCHECK_UNTRACED const T* GetAttrPointer(size_t index) const {
    return static_cast<const T*>(Find(index, infercheck::host::kWidthOf<T>));
  }
  const int64_t* GetInt(size_t index) const;
  const float* GetFloat(size_t index) const;
  const bool* GetBool(size_t index) const;
  const char* GetStr(size_t index) const;
  const Tensor* GetTensor(size_t index) const;
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const;
  const TypedContinuousVector<float>* GetListFloat(size_t index) const;
  const ContinuousVectorVector* GetListListInt(size_t index) const;
  const ContinuousVectorVector* GetListListFloat(size_t index) const;

 private:
  const void* Find(size_t index, size_t width) const;

  const infercheck::host::Attributes* attributes_;
};

}  // namespace gert
