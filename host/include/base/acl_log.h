#pragma once

#include <cstdarg>

#include "base/log_types.h"

extern "C" {
int32_t acllogCheckDebugLevel(int32_t module, int32_t level);
void acllogRecord(int32_t module, int32_t level, const char* format, ...);
void acllogVaList(int32_t module, int32_t level, const char* format, va_list arguments);
}
