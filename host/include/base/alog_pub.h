#pragma once

#include "base/log_types.h"

extern "C" {
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t type, int32_t level, const char* format, ...);
}
