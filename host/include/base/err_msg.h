#pragma once

#include <vector>

#include "graph/compiler_def.h"
#include "infercheck/logging.h"

namespace error_message {

using char_t = char;
constexpr size_t LIMIT_PER_MSG = 1024;

int32_t ReportInnerErrMsg(const char* file, const char* function, uint32_t line, const char* code,
                          const char* format, ...);
int32_t ReportUserDefinedErrMsg(const char* code, const char* format, ...);
int32_t ReportPredefinedErrMsg(const char* code);
int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& keys,
                               const std::vector<const char*>& values);
inline int32_t RegisterFormatErrorMessage(const char*, size_t) { return 0; }

}  // namespace error_message

namespace ge {
// NOLINTBEGIN(misc-unused-using-decls): CANN's header has them
using error_message::ReportInnerErrMsg;
using error_message::ReportPredefinedErrMsg;
using error_message::ReportUserDefinedErrMsg;
// NOLINTEND(misc-unused-using-decls)
}  // namespace ge

// Plain calls: their arguments are evaluated at every log level.
#define REPORT_INNER_ERR_MSG(code, ...) INFERCHECK_ERROR(log_error, __VA_ARGS__)
#define REPORT_USER_DEFINED_ERR_MSG(code, ...) INFERCHECK_ERROR(log_error, __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) \
  (::infercheck::host::begin_error(), ::error_message::ReportPredefinedErrMsg(__VA_ARGS__))
#define REG_FORMAT_ERROR_MSG(...) static_assert(true)
