#pragma once

#include "infercheck/system_log.h"

// The system log, on which some trees build their own macros.
#define DLOG_NULL 4
#define DLOG_EVENT 0x10
#define RUN_LOG_MASK 0x01000000

/// Modules.
enum { GE = 45, OP = 63 };

#define Dlog(module, level, ...)                                                   \
  do {                                                                             \
    if (CheckLogLevel(module, level) == 1) DlogRecord(module, level, __VA_ARGS__); \
  } while (false)
#define DlogSub(module, submodule, level, ...) Dlog(module, level, __VA_ARGS__)
#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) Dlog(module, DLOG_ERROR, __VA_ARGS__)
