#pragma once

#include <initializer_list>
#include <string>

#include "infercheck/hooks.h"

// What the log macros call. Nothing is ever printed.
namespace infercheck::host {

/// Whether every log level is on. Otherwise all are off.
extern bool debug_log;

/// Formats the text and drops it, so that a bad argument does what it would do in CANN.
void log_text(const char* format, ...) __attribute__((format(printf, 1, 2)));

/// Comes before an error's arguments, whose evaluation would move the site into the standard library.
void begin_error();

void log_error(const char* format, ...) __attribute__((format(printf, 1, 2)));

/// For an error whose arguments CANN does not evaluate while its log is off.
void log_unevaluated_error(const char* format);

/// `type:name`, as a log names a node.
std::string node_label(const char* type, const char* name);

/// An argument that CANN copies into a std::string. A null pointer throws, as it does there.
class LogText {
 public:
  LogText(const char* text);
  LogText(const std::string& text);
  LogText(std::string_view text);
  std::string_view view() const {
    return size_ == std::string::npos ? data_ : std::string_view(data_, size_);
  }

 private:
  const char* data_;
  std::size_t size_ = std::string::npos;
};

/// In the pattern, `$N` stands for argument N.
void log_error_pattern(const char* pattern, std::initializer_list<LogText> arguments);

}  // namespace infercheck::host

#define INFERCHECK_ERROR(log, ...) (::infercheck::host::begin_error(), ::infercheck::host::log(__VA_ARGS__))

// Below the error level, no argument is evaluated while the log is off.
#define INFERCHECK_LOG(subject, ...)                        \
  do {                                                      \
    if (INFERCHECK_RARELY(::infercheck::host::debug_log)) { \
      static_cast<void>(subject);                           \
      ::infercheck::host::log_text(" " __VA_ARGS__);        \
    }                                                       \
  } while (false)

// An error that is logged but not reported follows the same rule.
#define INFERCHECK_FORMAT_OF(format, ...) format
#define INFERCHECK_LOG_ERROR(subject, ...)                                               \
  do {                                                                                   \
    if (::infercheck::host::debug_log) {                                                 \
      static_cast<void>(subject);                                                        \
      INFERCHECK_ERROR(log_error, "" __VA_ARGS__);                                       \
    } else {                                                                             \
      ::infercheck::host::log_unevaluated_error("" INFERCHECK_FORMAT_OF(__VA_ARGS__, )); \
    }                                                                                    \
  } while (false)

// CANN logs and then reports, so with the log on it evaluates the arguments twice. A loop compiles them once.
#define INFERCHECK_REPORT(subject, ...)                                                          \
  do {                                                                                           \
    for (bool infercheck_logging = ::infercheck::host::debug_log;; infercheck_logging = false) { \
      if (infercheck_logging) static_cast<void>(subject);                                        \
      INFERCHECK_ERROR(log_error, __VA_ARGS__);                                                  \
      if (!infercheck_logging) break;                                                            \
    }                                                                                            \
  } while (false)
