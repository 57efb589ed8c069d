#pragma once

#include <cstddef>

#include "register/op_impl_registry.h"

namespace ops::rules {

/// Null if the node lacks the attribute.
template <typename T>
const T* FindAttribute(const gert::ExtendedKernelContext* context, size_t index) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  return __builtin_expect(attributes == nullptr, 0) ? nullptr : attributes->GetAttrPointer<T>(index);
}

/// Compares in line: a call to strcmp would take as long as the rest of a shape function.
template <size_t kSize>
[[gnu::always_inline]] inline bool Equals(const char* text, const char (&word)[kSize]) {
#pragma GCC unroll 16
  for (size_t i = 0; i < kSize; ++i) {
    if (text[i] != word[i]) return false;
  }
  return true;
}

}  // namespace ops::rules
