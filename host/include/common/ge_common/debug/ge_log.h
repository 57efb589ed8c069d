#pragma once

#include "base/dlog_pub.h"
#include "base/err_msg.h"
#include "ge_common/api_error_codes.h"

// The graph engine's own log and status codes.
namespace ge {

constexpr Status PARAM_INVALID = 1343225857;
constexpr Status INTERNAL_ERROR = 1343225860;

}  // namespace ge

#define GELOGD(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define GELOGI(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define GELOGW(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define GEEVENT(...) INFERCHECK_LOG(0, __VA_ARGS__)
#define GELOGE(status, ...) INFERCHECK_ERROR(log_error, __VA_ARGS__)
