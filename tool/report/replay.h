#pragma once

#include <string>
#include <string_view>

#include "core/finding.h"
#include "tool/report/terminal.h"

namespace infercheck::report {

/// One word for a shell, on one line and free of control characters. A plain word stays as it is.
std::string shell_quote(std::string_view word);

/// A path of the run, as seen from the directory that the command ran in.
std::string path_from_caller(const RunResult& run, const std::string& path);

/// The `infer` command that prints the finding's actual answer. Empty if the finding has no case.
std::string replay_command(const RunResult& run, const Finding& finding, const TerminalStyle& style);

}  // namespace infercheck::report
