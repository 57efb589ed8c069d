#include "op_common/log/log.h"

#include <array>
#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <stdexcept>

#include "base/acl_log.h"
#include "base/alog_pub.h"
#include "base/dlog_pub.h"
#include "error_manager/error_manager.h"
#include "graph/utils/type_utils.h"
#include "host/runtime/call.h"
#include "host/runtime/site.h"
#include "securec.h"

namespace infercheck::host {

bool debug_log = false;

namespace {

/// CANN cuts a message to this length too.
using Line = std::array<char, 1024>;

/// Notes an error. Returns whether its text should become the rejection's reason.
bool note_error() {
  begin_error();
  return taking_notes && running_call.message_pending;
}

void set_reason(std::string_view text) {
  const std::size_t start = std::min(text.find_first_not_of(" \n"), text.size());
  running_call.outcome->reason = text.substr(start, text.find_last_not_of(" \n") + 1 - start);
  running_call.message_pending = false;
}

/// A tree's own log layer puts the file, the thread and the like in brackets before the message.
std::string_view without_tags(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::size_t close = text.find(']');
    if (!(text.starts_with('[') || text.starts_with("OpName:[")) || close + 1 == 0 ||
        close + 1 == text.size())
      return text;
    text.remove_prefix(close + 1);
  }
}

void log(bool is_error, const char* format, std::va_list arguments, bool has_tags = false) {
  const bool is_reason = is_error && note_error();
  if (!is_reason && !debug_log) return;
  Line line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  if (is_reason) set_reason(has_tags ? without_tags(line.data()) : line.data());
}

}  // namespace

void begin_error() {
  if (!taking_notes || running_call.outcome->site != kNoSite) return;
  running_call.outcome->site = current_site();
  mark_refusal();
}

std::string node_label(const char* type, const char* name) {
  return std::string(type).append(":").append(name);
}

void log_text(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  log(false, format, arguments);
  va_end(arguments);
}

void log_error(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  log(true, format, arguments);
  va_end(arguments);
}

// A report of the same error usually follows, with the arguments, and then gives the better reason.
void log_unevaluated_error(const char* format) {
  if (!note_error() || !running_call.outcome->reason.empty()) return;
  set_reason(format);
  running_call.message_pending = std::string_view(format).find('%') != std::string_view::npos;
}

LogText::LogText(const char* text) : data_(text) {
  if (text == nullptr) throw std::logic_error("a log macro made a std::string from a null pointer");
}
LogText::LogText(const std::string& text) : data_(text.data()), size_(text.size()) {}
LogText::LogText(std::string_view text) : data_(text.data()), size_(text.size()) {}

void log_error_pattern(const char* pattern, std::initializer_list<LogText> arguments) {
  if (!note_error()) return;
  std::string text;
  for (const char* next = pattern; *next != '\0'; ++next) {
    if (*next != '$') {
      text += *next;
    } else if (const std::size_t index = *++next - '0'; index < arguments.size()) {
      text += arguments.begin()[index].view();
    }
  }
  set_reason(text);
}

}  // namespace infercheck::host

// For a function whose last parameters are `format, ...`.
#define INFERCHECK_PASS_ON(is_error)                          \
  std::va_list arguments;                                     \
  va_start(arguments, format);                                \
  infercheck::host::log((is_error), format, arguments, true); \
  va_end(arguments)

namespace error_message {

int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& keys,
                               const std::vector<const char*>& values) {
  if (!infercheck::host::note_error()) return 0;
  std::string text = code;
  for (std::size_t index = 0; index < keys.size() && index < values.size(); ++index) {
    text.append(", ").append(keys[index]).append(": ").append(Ops::Base::GetOpInfo(values[index]));
  }
  infercheck::host::set_reason(text);
  return 0;
}

int32_t ReportPredefinedErrMsg(const char* code) { return ReportPredefinedErrMsg(code, {}, {}); }

int32_t ReportInnerErrMsg(const char*, const char*, uint32_t, const char*, const char* format, ...) {
  INFERCHECK_PASS_ON(true);
  return 0;
}

int32_t ReportUserDefinedErrMsg(const char*, const char* format, ...) {
  INFERCHECK_PASS_ON(true);
  return 0;
}

void ReportInnerError(const char*, const char*, uint32_t, const std::string&, const char* format, ...) {
  INFERCHECK_PASS_ON(true);
}

int32_t FormatErrorMessage(char* to, size_t room, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = vsprintf_s(to, room, format, arguments);
  va_end(arguments);
  return length;
}

std::string TrimPath(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace error_message

ErrorManager& ErrorManager::GetInstance() {
  static ErrorManager instance;
  return instance;
}

void ErrorManager::ATCReportErrMessage(const std::string& code, const std::vector<std::string>& keys,
                                       const std::vector<std::string>& values) {
  std::map<std::string, std::string> fields;
  for (std::size_t index = 0; index < keys.size() && index < values.size(); ++index)
    fields[keys[index]] = values[index];
  ReportErrMessage(code, fields);
}

int32_t ErrorManager::ReportErrMessage(const std::string& code,
                                       const std::map<std::string, std::string>& fields) {
  std::string text = code;
  for (const auto& [key, value] : fields) text.append(", ").append(key).append(": ").append(value);
  return ReportInterErrMessage(code, text);
}

int32_t ErrorManager::ReportInterErrMessage(const std::string& /*code*/, const std::string& text) {
  infercheck::host::log_error("%s", text.c_str());
  return 0;
}

int32_t ErrorManager::ReportErrMsgWithoutTpl(const std::string& code, const std::string& text) {
  return ReportInterErrMessage(code, text);
}

int32_t CheckLogLevel(int32_t module, int32_t level) {
  using infercheck::host::running_call;
  if (level != DLOG_ERROR) return infercheck::host::debug_log ? 1 : 0;
  if (module == ASCENDCKERNEL && infercheck::host::taking_notes &&
      running_call.outcome->site == infercheck::kNoSite)
    running_call.outcome->tiling.notes.library_logged = true;

  // A tree's own log layer gives the reason for a rejection only if errors are logged.
  return infercheck::host::note_error() || infercheck::host::debug_log ? 1 : 0;
}

int32_t AlogCheckDebugLevel(uint32_t module, int32_t level) { return CheckLogLevel(module, level); }
int32_t acllogCheckDebugLevel(int32_t module, int32_t level) { return CheckLogLevel(module, level); }

void DlogRecord(int32_t, int32_t level, const char* format, ...) { INFERCHECK_PASS_ON(level == DLOG_ERROR); }
void acllogRecord(int32_t, int32_t level, const char* format, ...) {
  INFERCHECK_PASS_ON(level == DLOG_ERROR);
}
int32_t AlogRecord(uint32_t, uint32_t, int32_t level, const char* format, ...) {
  INFERCHECK_PASS_ON(level == DLOG_ERROR);
  return 0;
}

void DlogVaList(int32_t, int32_t level, const char* format, va_list arguments) {
  infercheck::host::log(level == DLOG_ERROR, format, arguments, true);
}
void acllogVaList(int32_t module, int32_t level, const char* format, va_list arguments) {
  DlogVaList(module, level, format, arguments);
}

int32_t dlog_getlevel(int32_t, int32_t* events) {
  if (events != nullptr) *events = 0;
  return infercheck::host::debug_log ? DLOG_DEBUG : DLOG_NULL;
}
int32_t dlog_setlevel(int32_t, int32_t, int32_t) { return 0; }
void DlogFlush() {}

namespace Ops::Base {

std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

// Rejections call this, so it allocates once at most. The text of an impossible rank stops at the last slot.
std::string ToString(const gert::Shape& shape) {
  constexpr std::size_t kLongestDim = sizeof "-9223372036854775808,";
  std::array<char, gert::Shape::kMaxDimNum * kLongestDim + 2> text;
  char* end = text.data();
  *end++ = '[';
  for (std::size_t axis = 0; axis < std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum); ++axis) {
    if (axis != 0) {
      *end++ = ',';
      *end++ = ' ';
    }
    end = std::to_chars(end, end + kLongestDim, shape.GetDim(axis)).ptr;
  }
  *end++ = ']';
  return {text.data(), end};
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text = "[";
  for (const gert::Shape* shape : shapes) text.append(text.size() > 1 ? ", " : "").append(ToString(*shape));
  return text += ']';
}

}  // namespace Ops::Base
