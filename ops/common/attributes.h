#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "require.h"

namespace ops::rules {

/// Null if the node lacks the attribute.
template <typename T>
const T* FindAttribute(const gert::ExtendedKernelContext* context, size_t index) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  return __builtin_expect(attributes == nullptr, 0) ? nullptr : attributes->GetAttrPointer<T>(index);
}

template <typename T>
ge::graphStatus ReadAttribute(const gert::ExtendedKernelContext* context, size_t index, const char* name,
                              T& value) {
  const T* found = FindAttribute<T>(context, index);
  OPS_REQUIRE(context, found != nullptr, "attribute %s is missing", name);
  value = *found;
  return ge::GRAPH_SUCCESS;
}

/// A ListInt attribute with its declared name. A message shows both: `strides [1, 1, 2, 2]`.
class List {
 public:
  List(const gert::ExtendedKernelContext* context, size_t index, const char* name)
      : name_(name), entries_(FindAttribute<gert::TypedContinuousVector<int64_t>>(context, index)) {}

  const char* Name() const { return name_; }
  bool IsPresent() const { return entries_ != nullptr; }
  size_t Count() const { return entries_->GetSize(); }
  int64_t operator[](size_t i) const { return entries_->GetData()[i]; }

 private:
  const char* name_;
  const gert::TypedContinuousVector<int64_t>* entries_;
};

inline std::string ToText(List list) {
  return list.Name() + (" [" + ListText(list.Count(), [list](size_t i) { return list[i]; }) + "]");
}

/// Requires `count` entries, none of them below `least`.
inline ge::graphStatus CheckList(Log log, List list, size_t count, int64_t least) {
  OPS_REQUIRE(log, list.IsPresent(), "attribute %s is missing", list.Name());
  OPS_REQUIRE(log, list.Count() == count, "%s must have %s entries", list, count);
  for (size_t i = 0; i < count; ++i) {
    OPS_REQUIRE(log, list[i] >= least, "%s must have no entry below %s", list, least);
  }
  return ge::GRAPH_SUCCESS;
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
