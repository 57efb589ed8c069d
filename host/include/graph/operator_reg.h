#pragma once

#include "graph/operator.h"

// Sources rely on this: CANN's header has it.
namespace ge {
using std::vector;
}  // namespace ge

// A REG_OP declaration is read as text. Here it becomes an assertion that drops every argument, because some
// published ones are not valid C++.
namespace infercheck::host {
struct Declaration {
  constexpr Declaration clause() const { return {}; }
  constexpr bool end() const { return true; }
};
}  // namespace infercheck::host

#define REG_OP(...) static_assert(::infercheck::host::Declaration()
#define INPUT(...) clause()
#define OPTIONAL_INPUT(...) clause()
#define DYNAMIC_INPUT(...) clause()
#define OUTPUT(...) clause()
#define DYNAMIC_OUTPUT(...) clause()
#define ATTR(...) clause()
#define REQUIRED_ATTR(...) clause()
#define DATATYPE(...) clause()
#define GRAPH(...) clause()
#define DYNAMIC_GRAPH(...) clause()
#define OP_END_FACTORY_REG(...) end());

// Functions of the older graph API never run. As templates they compile whatever they ask of their operator.
#define IMPLEMT_COMMON_INFERFUNC(function) \
  template <typename InfercheckOperator>   \
  static ::ge::graphStatus function(InfercheckOperator& op)
#define IMPLEMT_INFERFUNC(type, function) IMPLEMT_COMMON_INFERFUNC(function)
#define IMPLEMT_INFERFORMAT_FUNC(type, function) IMPLEMT_COMMON_INFERFUNC(function)
#define IMPLEMT_VERIFIER(type, function) IMPLEMT_COMMON_INFERFUNC(function)
#define INFER_FUNC_REG(...) static_assert(true)
#define COMMON_INFER_FUNC_REG(...) static_assert(true)
#define INFER_FORMAT_FUNC_REG(...) static_assert(true)
#define VERIFY_FUNC_REG(...) static_assert(true)
