#pragma once

#include <cinttypes>
#include <sstream>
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
template <typename T>
constexpr bool IsContextType() {
  return !std::is_convertible_v<T, std::string>;
}
template <typename Context, typename = std::enable_if_t<std::is_class_v<Context>>>
INFERCHECK_UNTRACED std::string GetOpInfo(const Context* context) {
  if (context == nullptr) return infercheck::host::node_label("nil", "nil");
  return infercheck::host::node_label(context->GetNodeType(), context->GetNodeName());
}

}  // namespace Ops::Base

#define unlikely(condition) __builtin_expect((condition), 0)
#define likely(condition) __builtin_expect((condition), 1)

#define OP_LOGD(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGD(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)

#define D_OP_LOGE(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OpLogSub(module, level, subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OpLogErrSub(module, level, subject, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)

#define OP_LOGE(subject, ...) INFERCHECK_REPORT(subject, __VA_ARGS__)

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
