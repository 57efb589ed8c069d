#pragma once

#include <string>
#include <type_traits>

#include "log/log.h"
#include "register/op_impl_registry.h"

/// Logs a message and returns GRAPH_FAILED from the calling function. The format has one %s per value, of
/// any type that has a ToText. The logging lives in a cold function of its own and takes its values by copy,
/// so it costs an accepted call nothing, and the log still names the caller's line.
#define OPS_REJECT(context, format, ...)                                                          \
  do {                                                                                            \
    [](const gert::ExtendedKernelContext* node, auto... values) __attribute__((cold, noinline)) { \
      using ops::rules::ToText;                                                                   \
      OP_LOGE(node->GetNodeName(), format, ToText(values).c_str()...);                            \
    }(context, __VA_ARGS__);                                                                      \
    return ge::GRAPH_FAILED;                                                                      \
  } while (false)

#define OPS_REQUIRE(context, condition, format, ...)              \
  do {                                                            \
    if (__builtin_expect(static_cast<bool>(condition), 1)) break; \
    OPS_REJECT(context, format, __VA_ARGS__);                     \
  } while (false)

/// `what` is a literal such as "input x".
#define OPS_REQUIRE_PRESENT(context, pointer, what) \
  OPS_REQUIRE(context, (pointer) != nullptr, "%s is missing", what)

/// Passes on a failure that the callee has logged.
#define OPS_TRY(call)                                                              \
  do {                                                                             \
    if (__builtin_expect((call) != ge::GRAPH_SUCCESS, 0)) return ge::GRAPH_FAILED; \
  } while (false)

namespace ops::rules {

inline std::string ToText(const char* text) { return text; }
inline std::string ToText(const gert::Shape* shape) { return Ops::Base::ToString(*shape); }
inline std::string ToText(ge::DataType dtype) { return Ops::Base::ToString(dtype); }

template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
std::string ToText(Integer value) {
  return std::to_string(value);
}

}  // namespace ops::rules
