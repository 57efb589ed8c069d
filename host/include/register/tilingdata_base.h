#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/ascend_string.h"
#include "infercheck/hooks.h"
#include "securec.h"

// Tiling data, for sources that keep tiling beside inference. It compiles and links, and never runs.
namespace optiling {

class TilingDef {
 public:
  void SaveToBuffer(void*, size_t) { infercheck::host::unsupported(); }
  size_t GetDataSize() const { infercheck::host::unsupported(); }
  void SetDataPtr(void*) { infercheck::host::unsupported(); }
  INFERCHECK_DECLARED(const char*, GetTilingClassName)
};

}  // namespace optiling

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name)           \
  class name : public ::optiling::TilingDef { \
   public:                                    \
    name() = default;                         \
    explicit name(void*) {}
#define TILING_DATA_FIELD_DEF(type, field)                      \
  void set_##field(type) { ::infercheck::host::unsupported(); } \
  type get_##field() const { ::infercheck::host::unsupported(); }
#define TILING_DATA_FIELD_DEF_ARR(type, count, field)                  \
  void set_##field(const type*) { ::infercheck::host::unsupported(); } \
  type* get_##field() const { ::infercheck::host::unsupported(); }
#define TILING_DATA_FIELD_DEF_STRUCT(type, field) type field;
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(op, name)
// NOLINTEND(bugprone-macro-parentheses)
