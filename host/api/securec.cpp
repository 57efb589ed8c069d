#include "securec.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace {

/// The error for a destination that was too small and has been cleared.
constexpr errno_t kRangeAndReset = ERANGE | 0x80;

bool is_valid_room(size_t room) { return room != 0 && room <= SECUREC_MEM_MAX_LEN; }

}  // namespace

errno_t memmove_s(void* to, size_t room, const void* from, size_t count) {
  if (!is_valid_room(room)) return ERANGE;
  if (to == nullptr || from == nullptr) return EINVAL;
  if (count > room) {
    std::memset(to, 0, room);
    return kRangeAndReset;
  }
  std::memmove(to, from, count);
  return EOK;
}

errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
  return memmove_s(to, room, from, count);
}

errno_t memset_s(void* to, size_t room, int byte, size_t count) {
  if (!is_valid_room(room)) return ERANGE;
  if (to == nullptr) return EINVAL;
  std::memset(to, byte, std::min(count, room));
  return count > room ? kRangeAndReset : EOK;
}

errno_t strncpy_s(char* to, size_t room, const char* from, size_t count) {
  if (from == nullptr) return EINVAL;
  const size_t length = strnlen(from, count);
  if (const errno_t error = memset_s(to, room, 0, 1); error != EOK) return error;
  if (length >= room) return kRangeAndReset;
  std::copy_n(from, length, to)[0] = '\0';
  return EOK;
}

errno_t strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, room); }

errno_t strncat_s(char* to, size_t room, const char* from, size_t count) {
  if (to == nullptr) return EINVAL;
  const size_t used = strnlen(to, room);
  return strncpy_s(to + used, room - used, from, count);
}

errno_t strcat_s(char* to, size_t room, const char* from) { return strncat_s(to, room, from, room); }

/// -1 if the text was cut.
int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list arguments) {
  if (to == nullptr || format == nullptr || !is_valid_room(room)) return -1;
  const size_t longest = std::min(count, room - 1);
  const int length = std::vsnprintf(to, longest + 1, format, arguments);
  return static_cast<size_t>(length) > longest ? -1 : length;
}

int vsprintf_s(char* to, size_t room, const char* format, va_list arguments) {
  return vsnprintf_s(to, room, room, format, arguments);
}

int snprintf_s(char* to, size_t room, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, room, count, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf_s(char* to, size_t room, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsprintf_s(to, room, format, arguments);
  va_end(arguments);
  return length;
}
