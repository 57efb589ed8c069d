#pragma once

#include <memory>

#include "base/err_msg.h"
#include "infercheck/hooks.h"

// How a test reads the reports back. The host keeps none, so a test that needs one is a gap in the host.
namespace error_message {

struct ErrorManagerContext {
  uint64_t work_stream_id = 0;
};

enum class ErrorMessageMode : uint32_t { INTERNAL_MODE, PROCESS_MODE };

using unique_const_char_array = std::unique_ptr<const char_t[]>;

struct ErrMsgRawItem {
  unique_const_char_array error_id, error_title, error_message, possible_cause, solution;
  std::vector<unique_const_char_array> args_key, args_value;
};

inline int32_t ErrMgrInit(ErrorMessageMode) { return 0; }
inline ErrorManagerContext GetErrMgrContext() { return {}; }
inline void SetErrMgrContext(ErrorManagerContext) {}

inline std::vector<ErrMsgRawItem> GetErrMgrRawErrorMessages() {
  infercheck::host::note_missing("the reports of CANN's error manager");
  return {};
}

inline unique_const_char_array GetErrMgrErrorMessage() {
  GetErrMgrRawErrorMessages();
  return std::make_unique<char_t[]>(1);
}

}  // namespace error_message
