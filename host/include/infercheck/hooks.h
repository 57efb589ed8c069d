#pragma once

#include <cstddef>
#include <cstdint>

// How the inline accessors tell the host what a function does. Nothing here changes an answer.

// An accessor's branches say nothing about the operator, and a site must be a line of the operator's own.
#ifdef __clang__
#define INFERCHECK_UNTRACED __attribute__((no_sanitize("coverage")))
#else
#define INFERCHECK_UNTRACED
#endif

// Without optimisation the hint would only add a comparison to trace.
#ifdef __OPTIMIZE__
#define INFERCHECK_RARELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define INFERCHECK_RARELY(condition) static_cast<bool>(condition)
#endif

#define INFERCHECK_NOTE(call) \
  if (INFERCHECK_RARELY(::infercheck::host::taking_notes)) call

// Tells apart the calls of one accessor.
#define INFERCHECK_CALLER __builtin_return_address(0)

#define INFERCHECK_JOIN_EXPANDED(left, right) left##right
#define INFERCHECK_JOIN(left, right) INFERCHECK_JOIN_EXPANDED(left, right)

// A function or a method that inference has no use for. It takes any arguments, and never runs.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define INFERCHECK_DECLARED(Result, name) \
  template <typename... Arguments>        \
  static Result name(Arguments&&...) {    \
    ::infercheck::host::unsupported();    \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace infercheck::host {

/// True while a checked call runs. Timed calls take no notes.
extern bool taking_notes;

void note_overread();
void note_raw_data_read();
void note_format_read();
void note_storage_read();
__attribute__((cold)) void note_dropped_dim();
void note_range_write(const void* range);

/// The code asked for something that only a toolkit or a cluster has, and was told that there is none.
void note_missing(const char* what);

/// The body of what is declared only so that sources compile and link, such as task planning.
[[noreturn]] void unsupported();

/// The bytes that a read through a `T*` takes.
template <typename T>
inline constexpr std::size_t kWidthOf = sizeof(T);
template <>
inline constexpr std::size_t kWidthOf<void> = 0;
template <>
inline constexpr std::size_t kWidthOf<const void> = 0;

// The runtime classes that lay CANN's objects out.
class Attributes;
class Inputs;
class Outputs;

}  // namespace infercheck::host
