#pragma once

#include <cstddef>
#include <string>

#include "core/run_result.h"
#include "tool/report/ranking.h"

namespace infercheck::report {

struct TerminalStyle {
  bool colour = false;
  /// How the user starts the tool, and the options that a replay needs (`-I`, `-D`...), ready for a shell.
  std::string program = "infercheck";
  std::string replay_options;
  /// How many findings are shown in full.
  std::size_t limit = 30;
};

/// Whether the descriptor is a terminal and TERM is not `dumb`.
bool can_steer_terminal(int descriptor);

/// Whether the descriptor is a terminal, NO_COLOR is unset or empty, and TERM is not `dumb`.
bool wants_colour(int descriptor);

/// A path of the run, as seen from the directory that the command ran in.
std::string path_from_caller(const RunResult& run, const std::string& path);

/// The `infer` command that prints the finding's actual answer. Empty if the finding has no case.
std::string replay_command(const RunResult& run, const Finding& finding, const TerminalStyle& style);

/// How many parts it has, where, and of which laws. Empty if it has none.
std::string describe_parts(const Finding& finding);

/// One finding as a compiler diagnostic, ending with the command that replays it.
std::string render_finding(const RunResult& run, const Finding& finding, const TerminalStyle& style);

/// The same for the first of the group, with a row for each of the others.
std::string render_group(const RunResult& run, const FindingGroup& group, const TerminalStyle& style);

/// The findings, weightiest first and capped, then a summary.
/// `tables` go between the findings and the summary.
std::string render_run(const RunResult& run, const TerminalStyle& style, std::string_view tables = {});

}  // namespace infercheck::report
