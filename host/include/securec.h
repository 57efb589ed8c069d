#pragma once

#include <cstdarg>
#include <cstddef>

// The bounds-checked C functions that the toolkit's headers bring in.

#ifndef EOK
#define EOK 0
#endif
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

using errno_t = int;

extern "C" {
errno_t memcpy_s(void* to, size_t room, const void* from, size_t count);
errno_t memmove_s(void* to, size_t room, const void* from, size_t count);
errno_t memset_s(void* to, size_t room, int byte, size_t count);
errno_t strcpy_s(char* to, size_t room, const char* from);
errno_t strncpy_s(char* to, size_t room, const char* from, size_t count);
errno_t strcat_s(char* to, size_t room, const char* from);
errno_t strncat_s(char* to, size_t room, const char* from, size_t count);
int sprintf_s(char* to, size_t room, const char* format, ...);
int snprintf_s(char* to, size_t room, size_t count, const char* format, ...);
int vsprintf_s(char* to, size_t room, const char* format, va_list arguments);
int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list arguments);
}
