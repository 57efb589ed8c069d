#pragma once

#include <string>
#include <string_view>

#include "core/error.h"
#include "tool/worker/loaded.h"

namespace infercheck::worker {

/// Throws Error.
std::string read_binary(const std::string& file);

/// A path from which a library can be loaded, apart from any equal one. Throws Error.
std::string hold_in_memory(std::string_view library);

class OldVersionError : public Error {
 public:
  using Error::Error;
};

/// The job's old version. It may be the very file of the new one, which the loader would not run twice.
host::RegisteredOperator load_old_version(const protocol::Job& job);

}  // namespace infercheck::worker
