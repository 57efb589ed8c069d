#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <string>

#include "infercheck/logging.h"
#include "opdev/op_errno.h"

// The log of the aclnn library, which older trees use in host code. Only an error has a first argument, its
// code.
namespace op {
struct OpLog {
  static uint64_t GetTid() { return 0; }
};
}  // namespace op

inline std::string GetOpName() { return {}; }
constexpr const char* GetFileName(const char* path) { return path; }

#define OPAPI_SUBMOD_NAME "NNOP"
#define OP_ID 63
#define OP_LOG_DEBUG 0
#define OP_LOG_INFO 1
#define OP_LOG_WARN 2
#define OP_LOG_ERROR 3
#define OP_LOG_EVENT 0x10

#define unlikely(condition) __builtin_expect((condition), 0)
#define likely(condition) __builtin_expect((condition), 1)

#define OP_LOGD(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define OP_LOGI(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define OP_LOGW(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define OP_EVENT(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define OP_LOGE(code, ...) INFERCHECK_REPORT(code, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(code, ...) INFERCHECK_LOG_ERROR(code, __VA_ARGS__)
#define REPORT_ERROR_MESSAGE(code, ...) INFERCHECK_ERROR(log_error, __VA_ARGS__)
#define D_OP_LOGD(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_EVENT(subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define D_OP_LOGE(subject, code, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)
#define OpLogSub(module, level, subject, ...) INFERCHECK_LOG(subject, __VA_ARGS__)
#define OpLogErrSub(module, level, subject, code, ...) INFERCHECK_LOG_ERROR(subject, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements
#define OP_CHECK(condition, log, action)   \
  do {                                     \
    if (INFERCHECK_RARELY(!(condition))) { \
      log;                                 \
      action;                              \
    }                                      \
  } while (false)
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, )
#define CHECK_COND(condition, code, ...) OP_CHECK(condition, OP_LOGE(code, __VA_ARGS__), return code)
#define CHECK_RET(condition, result) \
  OP_CHECK(condition, ::infercheck::host::log_error("%s is false", #condition), return result)
#define OP_CHECK_NOTNULL(pointer) CHECK_RET((pointer) != nullptr, ACLNN_ERR_INNER_NULLPTR)
// NOLINTEND(bugprone-macro-parentheses)
