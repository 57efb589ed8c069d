#pragma once

#include "tool/compile/builder.h"
#include "tool/protocol/job.h"
#include "tool/system/process.h"

namespace infercheck {

/// How to start the program that does a job.
system::Command worker_command(const protocol::Job& job, const fs::path& cache_dir);

/// As tree::Census: it asks a worker what the source's library registers. Throws Error if the machine fails.
std::optional<std::vector<tree::Part>> take_census(compile::Builder& builder, const std::string& source,
                                                   const fs::path& cache_dir);

/// Those that the operator's OpDefs configure. Throws Error if the machine fails.
std::vector<std::string> ask_for_chips(const compile::Plugin& plugin, const std::string& op,
                                       const fs::path& cache_dir);

}  // namespace infercheck
