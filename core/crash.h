#pragma once

#include <string_view>

// A crash's kind is a name from the guard, a sanitizer or a signal. These are the ones that logic depends on.
namespace infercheck::crash {

inline constexpr const char* kHang = "hang";
/// A hang that did no measurable work, and was stopped by the clock.
inline constexpr const char* kStall = "stall";
inline constexpr const char* kOutOfMemory = "out-of-memory";
inline constexpr const char* kInt64Overflow = "signed-overflow";
inline constexpr const char* kInt32Overflow = "int32-overflow";
inline constexpr const char* kCastOverflow = "float-cast-overflow";
inline constexpr const char* kException = "exception";
inline constexpr const char* kExit = "exit";
inline constexpr const char* kUseAfterReturn = "use-after-return";
/// A call of something that the host declares and cannot run.
inline constexpr const char* kUnsupportedApi = "unsupported-api";

constexpr bool is_overflow(std::string_view kind) {
  return kind == kInt64Overflow || kind == kInt32Overflow || kind == kCastOverflow;
}

/// Which of these a stray access becomes depends on what happens to lie at its address.
constexpr bool is_stray_access(std::string_view kind) {
  return kind.ends_with("-buffer-overflow") || kind.ends_with("use-after-free") || kind == "invalid-address";
}

}  // namespace infercheck::crash
