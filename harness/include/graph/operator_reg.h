#pragma once

// In a test, a REG_OP defines the class ge::op::X. Each clause ends the assertion that the one before it
// opened, which uses up the dot between them, and then adds its members.
#include_next "graph/operator_reg.h"

#undef REG_OP
#undef INPUT
#undef OPTIONAL_INPUT
#undef DYNAMIC_INPUT
#undef OUTPUT
#undef DYNAMIC_OUTPUT
#undef ATTR
#undef REQUIRED_ATTR
#undef OP_END_FACTORY_REG

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define INFERCHECK_CLAUSE(text, ...)                        \
  end());                                                   \
  Clause INFERCHECK_JOIN(clause_, __COUNTER__){this, text}; \
  __VA_ARGS__ static_assert(::infercheck::host::Declaration()

#define INFERCHECK_SETTER(name, parameter, call) \
  auto& name(parameter) {                        \
    call;                                        \
    return *this;                                \
  }

#define INFERCHECK_INPUT(x)                                                                      \
  INFERCHECK_SETTER(set_input_##x, const ::ge::Operator& source, SetInput(#x, source))           \
  auto update_input_desc_##x(const ::ge::TensorDesc& desc) { return UpdateInputDesc(#x, desc); } \
  auto get_input_desc_##x() const { return GetInputDesc(#x); }

#define INFERCHECK_ATTRIBUTE(x)                                                                           \
  INFERCHECK_SETTER(set_attr_##x, const ::infercheck::harness::AttributeValue& value, SetAttr(#x, value)) \
  INFERCHECK_SETTER(set_attr_##x, std::initializer_list<int64_t> values, SetAttr(#x, values))

#define REG_OP(type)                                                       \
  namespace op {                                                           \
  struct type : ::ge::Operator {                                           \
    explicit type(const std::string& name = "") : Operator(name, #type) {} \
    static_assert(::infercheck::host::Declaration()
#define INPUT(x, ...) INFERCHECK_CLAUSE(".INPUT(" #x ", " #__VA_ARGS__ ")", INFERCHECK_INPUT(x))
#define OPTIONAL_INPUT(x, ...) \
  INFERCHECK_CLAUSE(".OPTIONAL_INPUT(" #x ", " #__VA_ARGS__ ")", INFERCHECK_INPUT(x))
#define DYNAMIC_INPUT(x, ...)                                                                           \
  INFERCHECK_CLAUSE(                                                                                    \
      ".DYNAMIC_INPUT(" #x ", " #__VA_ARGS__ ")",                                                       \
      INFERCHECK_SETTER(create_dynamic_input_##x, uint32_t count, DynamicInputRegister(#x, count)) auto \
          update_dynamic_input_desc_##x(uint32_t nth, const ::ge::TensorDesc& desc) {                   \
            return UpdateDynamicInputDesc(#x, nth, desc);                                               \
          })
#define OUTPUT(y, ...)                                            \
  INFERCHECK_CLAUSE(                                              \
      ".OUTPUT(" #y ", " #__VA_ARGS__ ")",                        \
      auto update_output_desc_##y(const ::ge::TensorDesc& desc) { \
        return UpdateOutputDesc(#y, desc);                        \
      } auto get_output_desc_##y() const { return GetOutputDesc(#y); })
#define DYNAMIC_OUTPUT(y, ...)                                                                           \
  INFERCHECK_CLAUSE(                                                                                     \
      ".DYNAMIC_OUTPUT(" #y ", " #__VA_ARGS__ ")",                                                       \
      INFERCHECK_SETTER(create_dynamic_output_##y, uint32_t count,                                       \
                        DynamicOutputRegister(#y, count)) auto get_dynamic_output_desc_##y(uint32_t nth) \
          const { return GetDynamicOutputDesc(#y, nth); })
#define ATTR(x, ...) INFERCHECK_CLAUSE(".ATTR(" #x ", " #__VA_ARGS__ ")", INFERCHECK_ATTRIBUTE(x))
#define REQUIRED_ATTR(x, ...) \
  INFERCHECK_CLAUSE(".REQUIRED_ATTR(" #x ", " #__VA_ARGS__ ")", INFERCHECK_ATTRIBUTE(x))
#define OP_END_FACTORY_REG(...) end()); \
  }                                     \
  ;                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
