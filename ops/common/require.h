#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>

#include "log/log.h"
#include "register/op_impl_registry.h"

/// Logs a message and returns GRAPH_FAILED from the calling function. The format has one %s per value, of
/// any type that has a ToText. The logging lives in a cold function of its own and takes its values by copy,
/// so it costs an accepted call nothing, and the log still names the caller's line.
#define OPS_REJECT(context, format, ...)                                                          \
  do {                                                                                            \
    [](const gert::ExtendedKernelContext* node, auto... logged) __attribute__((cold, noinline)) { \
      if (node == ops::rules::kTrial) return;                                                     \
      using ops::rules::ToText;                                                                   \
      OP_LOGE(node->GetNodeName(), format, ToText(logged).c_str()...);                            \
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

/// Where a rejection is logged.
using Log = const gert::ExtendedKernelContext*;
/// Logs nothing: trying one value of an unknown in vain is not yet an error.
inline constexpr Log kTrial = nullptr;

inline std::string ToText(const char* text) { return text; }
inline std::string ToText(const gert::Shape* shape) { return Ops::Base::ToString(*shape); }
inline std::string ToText(ge::Format format) { return Ops::Base::ToString(format); }
inline std::string ToText(ge::DataType dtype) { return Ops::Base::ToString(dtype); }

template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
std::string ToText(Integer value) {
  return std::to_string(value);
}

/// A value that a message shows with its name: `axis 2`.
struct Named {
  const char* name;
  int64_t value;
};

inline std::string ToText(Named named) { return named.name + (" " + ToText(named.value)); }

/// Several values that a message shows as one. Nothing is formatted unless the message is logged.
template <typename... Parts>
struct Together {
  explicit Together(const Parts&... values) : parts(values...) {}
  std::tuple<const Parts&...> parts;
};

template <typename... Parts>
std::string ToText(Together<Parts...> together) {
  const auto join = [](const auto& first, const auto&... rest) {
    return (ToText(first) + ... + (" with " + ToText(rest)));
  };
  return std::apply(join, together.parts);
}

/// `1, 2, 3`, cut short if it would flood the log.
template <typename Entry>
std::string ListText(size_t count, Entry entry) {
  constexpr size_t kMostShown = 50;
  std::string text;
  for (size_t i = 0; i < count && i < kMostShown; ++i) text += (i == 0 ? "" : ", ") + ToText(entry(i));
  return count > kMostShown ? text + ", ..." : text;
}

}  // namespace ops::rules
