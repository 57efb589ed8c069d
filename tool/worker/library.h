#pragma once

#include <string>
#include <string_view>

#include "tool/worker/loaded.h"

namespace infercheck::worker {

/// Throws Error.
std::string read_binary(const std::string& file);

/// Loads a library from memory, apart from any equal one. Throws Error.
host::Operator load_image(std::string_view image, const std::string& op, const std::string& proto);

/// The job's old version. It may be the very file of the new one, which the loader would not run twice.
host::Operator load_old_version(const protocol::Job& job);

}  // namespace infercheck::worker
