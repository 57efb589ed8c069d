#pragma once

#include <vector>

#include "infercheck/logging.h"

namespace infercheck::host {
void log_error_fields(const char* code, const std::vector<const char*>& keys,
                      const std::vector<const char*>& values);
}  // namespace infercheck::host

// Plain calls: their arguments are evaluated at every log level.
#define REPORT_INNER_ERR_MSG(code, ...) INFERCHECK_ERROR(log_error, __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) INFERCHECK_ERROR(log_error_fields, __VA_ARGS__)
