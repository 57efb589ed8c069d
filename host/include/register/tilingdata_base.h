#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "graph/ascend_string.h"
#include "infercheck/box.h"
#include "infercheck/fields.h"
#include "infercheck/hooks.h"
#include "securec.h"

namespace infercheck::host {
struct DataLayout;
}  // namespace infercheck::host

namespace optiling {

/// Fields that lie in order in a zeroed buffer, each aligned to its own size. A copy shares the buffer.
class TilingDef {
 public:
  TilingDef();
  TilingDef(const TilingDef& other);
  TilingDef& operator=(const TilingDef& other);
  ~TilingDef();

  /// Logs an error if the data do not fit.
  void SaveToBuffer(void* buffer, size_t capacity);
  /// From now on the fields lie there, and SaveToBuffer does nothing.
  void SetDataPtr(void* buffer);
  INFERCHECK_UNTRACED size_t GetDataSize() const { return data_size_; }
  const char* GetTilingClassName() const { return class_name_; }

 protected:
  /// Each returns the field's offset.
  size_t AddField(const char* name, infercheck::host::FieldType type, size_t count);
  size_t AddStruct(const char* name, TilingDef& member);
  /// After the last field. A struct inside another gets no buffer of its own.
  void Finish(const char* name, bool has_own_buffer, void* buffer);

  uint8_t* data_ptr_ = nullptr;
  size_t data_size_ = 0;
  const char* class_name_ = "";

 private:
  friend struct infercheck::host::DataLayout;

  infercheck::host::Box<infercheck::host::DataLayout> layout_;
};

}  // namespace optiling

// A struct has hundreds of these, and their checks would be most of the time to compile it.
#ifdef __clang__
#define INFERCHECK_FIELD_ACCESS __attribute__((no_sanitize("address", "coverage", "undefined", "integer")))
#else
#define INFERCHECK_FIELD_ACCESS
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name)                                  \
  class name : public ::optiling::TilingDef {                        \
   public:                                                           \
    INFERCHECK_FIELD_ACCESS name() { Finish(#name, true, nullptr); } \
    INFERCHECK_FIELD_ACCESS explicit name(void* buffer) { Finish(#name, false, buffer); }
#define TILING_DATA_FIELD_DEF(type, field)                                                          \
  INFERCHECK_FIELD_ACCESS void set_##field(type value) {                                            \
    field##_ = value;                                                                               \
    if (data_ptr_ != nullptr) *reinterpret_cast<type*>(data_ptr_ + field##_offset_) = value;        \
  }                                                                                                 \
  INFERCHECK_FIELD_ACCESS type get_##field() const {                                                \
    return data_ptr_ != nullptr ? *reinterpret_cast<type*>(data_ptr_ + field##_offset_) : field##_; \
  }                                                                                                 \
  type field##_ = {};                                                                               \
  size_t field##_offset_ = AddField(#field, ::infercheck::host::kFieldType<type>, 1);
#define TILING_DATA_FIELD_DEF_ARR(type, count, field)                 \
  INFERCHECK_UNTRACED void set_##field(const type* values) {          \
    __builtin_memmove(get_##field(), values, (count) * sizeof(type)); \
  }                                                                   \
  INFERCHECK_FIELD_ACCESS type* get_##field() const {                 \
    return reinterpret_cast<type*>(data_ptr_ + field##_offset_);      \
  }                                                                   \
  size_t field##_offset_ = AddField(#field, ::infercheck::host::kFieldType<type>, count);
#define TILING_DATA_FIELD_DEF_STRUCT(type, field) \
  type field{nullptr};                            \
  size_t field##_offset_ = AddStruct(#field, field);
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(op, name)
// NOLINTEND(bugprone-macro-parentheses)
