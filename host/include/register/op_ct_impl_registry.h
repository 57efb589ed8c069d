#pragma once

#include "register/op_impl_registry.h"

namespace gert {

/// None of its functions bears on inference.
class OpCtImplRegisterV2 {
 public:
  explicit OpCtImplRegisterV2(const ge::char_t*) {}

  template <typename Function>
  OpCtImplRegisterV2& CalcOpParam(Function) {
    return *this;
  }
  template <typename Function>
  OpCtImplRegisterV2& GenerateTask(Function) {
    return *this;
  }
  template <typename Function>
  OpCtImplRegisterV2& CheckSupport(Function) {
    return *this;
  }
  template <typename Function>
  OpCtImplRegisterV2& OpSelectFormat(Function) {
    return *this;
  }
  template <typename Function>
  OpCtImplRegisterV2& GetOpSpecificInfo(Function) {
    return *this;
  }
};

}  // namespace gert

#define IMPL_OP_CT(op)                                                                            \
  [[maybe_unused]] static gert::OpCtImplRegisterV2 INFERCHECK_JOIN(infercheck_ct_, __COUNTER__) = \
      gert::OpCtImplRegisterV2(#op)
