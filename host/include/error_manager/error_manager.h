#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/err_mgr.h"

// The older form of the error reports.
constexpr size_t LIMIT_PER_MESSAGE = 1024;

namespace error_message {

std::string TrimPath(const std::string& path);
int32_t FormatErrorMessage(char* to, size_t room, const char* format, ...);
void ReportInnerError(const char* file, const char* function, uint32_t line, const std::string& code,
                      const char* format, ...);

enum class ErrorMsgMode : uint32_t { INTERNAL_MODE, PROCESS_MODE };

struct Context {
  uint64_t work_stream_id = 0;
  std::string first_stage;
  std::string second_stage;
  std::string log_header;
};

}  // namespace error_message

class ErrorManager {
 public:
  struct ErrorItem {
    std::string error_id, error_title, error_message, possible_cause, solution;
    std::map<std::string, std::string> args_map;
  };

  static ErrorManager& GetInstance();

  int32_t Init(error_message::ErrorMsgMode = {}) { return 0; }
  int32_t Init(const std::string&) { return 0; }
  void GenWorkStreamIdDefault() {}
  std::string GetErrorMessage() { return error_message::GetErrMgrErrorMessage().get(); }
  std::vector<ErrorItem> GetRawErrorMessages() {
    return std::vector<ErrorItem>(error_message::GetErrMgrRawErrorMessages().size());
  }

  void ATCReportErrMessage(const std::string& code, const std::vector<std::string>& keys = {},
                           const std::vector<std::string>& values = {});
  int32_t ReportErrMessage(const std::string& code, const std::map<std::string, std::string>& fields);
  int32_t ReportInterErrMessage(const std::string& code, const std::string& text);
  int32_t ReportErrMsgWithoutTpl(const std::string& code, const std::string& text);
  const std::string& GetLogHeader() { return context_.log_header; }
  error_message::Context& GetErrorManagerContext() { return context_; }

 private:
  error_message::Context context_;
};

#define REPORT_INNER_ERROR(...) REPORT_INNER_ERR_MSG(__VA_ARGS__)
#define REPORT_CALL_ERROR(...) REPORT_INNER_ERR_MSG(__VA_ARGS__)
#define REPORT_INPUT_ERROR(...) ErrorManager::GetInstance().ATCReportErrMessage(__VA_ARGS__)
#define REPORT_ENV_ERROR(...) REPORT_INPUT_ERROR(__VA_ARGS__)
