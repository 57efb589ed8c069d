#pragma once

#include <cinttypes>
#include <string>
#include <type_traits>
#include <vector>

#include "base/err_msg.h"
#include "exe_graph/runtime/shape.h"
#include "graph/error_codes.h"
#include "graph/types.h"
#include "infercheck/system_log.h"
#include "op_common/log/invalid.h"
#include "op_common/op_host/util/opbase_export.h"

#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif

constexpr int32_t OP_MODULE_ID = 63;

namespace Ops::Base {

std::string ToString(ge::DataType dtype);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

inline uint64_t GetTid() { return 0; }
INFERCHECK_UNTRACED inline const char* GetSafeStr(const char* text) { return text; }
INFERCHECK_UNTRACED inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
INFERCHECK_UNTRACED inline const char* GetOpInfo(const char* name) { return name == nullptr ? "nil" : name; }
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): used within one expression
INFERCHECK_UNTRACED inline const std::string& GetOpInfo(const std::string& name) { return name; }
template <typename Context, typename = std::enable_if_t<std::is_class_v<Context>>>
INFERCHECK_UNTRACED std::string GetOpInfo(const Context* context) {
  if (context == nullptr) return infercheck::host::node_label("nil", "nil");
  return infercheck::host::node_label(context->GetNodeType(), context->GetNodeName());
}

}  // namespace Ops::Base

#define unlikely(condition) __builtin_expect((condition), 0)
#define likely(condition) __builtin_expect((condition), 1)

// Below the error level, no argument is evaluated while the log is off.
#define INFERCHECK_LOG(subject, ...)                        \
  do {                                                      \
    if (INFERCHECK_RARELY(::infercheck::host::debug_log)) { \
      static_cast<void>(subject);                           \
      ::infercheck::host::log_text(" " __VA_ARGS__);        \
    }                                                       \
  } while (false)
#define OP_LOGD(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGD(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)

// An error that is logged but not reported follows the same rule.
#define INFERCHECK_FORMAT_OF(format, ...) format
#define INFERCHECK_LOG_ERROR(subject, ...)                                               \
  do {                                                                                   \
    if (::infercheck::host::debug_log) {                                                 \
      static_cast<void>(subject);                                                        \
      INFERCHECK_ERROR(log_error, "" __VA_ARGS__);                                       \
    } else {                                                                             \
      ::infercheck::host::log_unevaluated_error("" INFERCHECK_FORMAT_OF(__VA_ARGS__, )); \
    }                                                                                    \
  } while (false)
#define D_OP_LOGE(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OpLogSub(module, level, subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OpLogErrSub(module, level, subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)

// CANN logs and then reports, so with the log on it evaluates the arguments twice. A loop compiles them once.
#define OP_LOGE(subject, ...)                                                                    \
  do {                                                                                           \
    for (bool infercheck_logging = ::infercheck::host::debug_log;; infercheck_logging = false) { \
      if (infercheck_logging) static_cast<void>(subject);                                        \
      INFERCHECK_ERROR(log_error, __VA_ARGS__);                                                  \
      if (!infercheck_logging) break;                                                            \
    }                                                                                            \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements
#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (INFERCHECK_RARELY(condition)) {     \
      log;                                  \
      action;                               \
    }                                       \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)         \
  do {                                                       \
    if (INFERCHECK_RARELY((pointer) == nullptr)) {           \
      static_cast<void>(context);                            \
      ::infercheck::host::log_error("%s is null", #pointer); \
      return ge::GRAPH_FAILED;                               \
    }                                                        \
  } while (false)
