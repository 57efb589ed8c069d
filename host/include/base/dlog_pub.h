#pragma once

#include <cstdarg>
#include <cstring>

#include "base/log_types.h"

// The system log, on which some trees build their own macros.
extern "C" {
int32_t dlog_getlevel(int32_t module, int32_t* events);
int32_t dlog_setlevel(int32_t module, int32_t level, int32_t events);
void DlogVaList(int32_t module, int32_t level, const char* format, va_list arguments);
void DlogFlush();
}

#define DLOG_FILE_NAME __FILE__
#ifndef __FILENAME__
#define __FILENAME__ __FILE__
#endif

#define Dlog(module, level, ...)                                                   \
  do {                                                                             \
    if (CheckLogLevel(module, level) == 1) DlogRecord(module, level, __VA_ARGS__); \
  } while (false)
#define DlogSub(module, submodule, level, ...) Dlog(module, level, __VA_ARGS__)
#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_event(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)

// Its entry points in older toolkits.
#define DlogInner DlogRecord
#define DlogErrorInner(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)
#define DlogWarnInner(module, ...) DlogRecord(module, DLOG_WARN, __VA_ARGS__)
#define DlogInfoInner(module, ...) DlogRecord(module, DLOG_INFO, __VA_ARGS__)
#define DlogDebugInner(module, ...) DlogRecord(module, DLOG_DEBUG, __VA_ARGS__)
#define DlogEventInner(module, ...) DlogRecord(module, DLOG_INFO, __VA_ARGS__)
