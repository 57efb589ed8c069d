#pragma once

#include <functional>

#include "tool/system/filesystem.h"
#include "tool/system/process.h"

namespace infercheck::cache {

/// Runs a command that has `on_line`, or plays the lines that it printed on an earlier run. The key is the
/// program, the system's shared libraries, the arguments, the settings and the input; any other file that the
/// program reads must have its digest in its name. The lines of a run that succeeds are kept if
/// `would_repeat`.
system::Completion run_cached(const fs::path& cache_dir, bool rerun, system::Command command,
                              const std::function<bool()>& would_repeat);

}  // namespace infercheck::cache
