#pragma once

#include <cstdint>

using rtError_t = int32_t;
inline constexpr rtError_t RT_ERROR_NONE = 0;

/// Knows the keys of the section `version`.
extern "C" rtError_t rtGetSocSpec(const char* section, const char* key, char* text, uint32_t room);
