#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/report/progress.h"
#include "tool/report/terminal.h"
#include "tool/runner/operator_search.h"
#include "tool/workspace/workspace.h"

namespace infercheck::cli {

/// Throws Error if standard output cannot take it.
void print(std::string_view text);

/// `infercheck: error: ...` on standard error.
void print_error(std::string_view message);

/// The same for each, up to a screenful.
/// `total` is for a list that holds only the first of them.
void print_errors(const std::vector<std::string>& messages, std::size_t total = 0);

/// The same for `infercheck: note: ...`.
void print_notes(const std::vector<std::string>& messages);

/// Does the work under a progress bar.
template <typename Work>
auto with_progress(const std::string& title, runner::SearchOptions& options, Work work) {
  report::ProgressBar bar(title);
  options.on_progress = [&](double fraction, std::string_view detail) { bar.update(fraction, detail); };
  return work();
}

double seconds_since_start();

report::TerminalStyle terminal_style(const WorkspaceOptions& workspace);

}  // namespace infercheck::cli
