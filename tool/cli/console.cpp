#include "tool/cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/text/escape.h"
#include "tool/report/replay.h"

namespace infercheck::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw Error(std::string("cannot write to standard output: ") + std::strerror(errno));
}

void print_error(std::string_view message) {
  std::fprintf(stderr, "infercheck: error: %s\n", escape_controls(message).c_str());
}

void print_errors(const std::vector<std::string>& messages) {
  constexpr std::size_t kShown = 50;
  for (std::size_t i = 0; i < std::min(messages.size(), kShown); ++i) print_error(messages[i]);
  if (messages.size() > kShown) print_error("and " + std::to_string(messages.size() - kShown) + " more");
}

report::TerminalStyle terminal_style(const runner::WorkspaceOptions& workspace) {
  report::TerminalStyle style{.colour = report::wants_colour(STDOUT_FILENO)};
  if (const char* program = std::getenv("INFERCHECK_PROGRAM")) style.program = report::shell_quote(program);
  const auto repeat = [&](const std::string& option, const std::string& value) {
    style.replay_options +=
        (style.replay_options.empty() ? "" : " ") + option + " " + report::shell_quote(value);
  };
  if (!workspace.root.empty()) repeat("--root", workspace.root);
  for (const auto& folder : workspace.build.include_dirs) repeat("-I", folder);
  for (const std::string& macro : workspace.build.macros) repeat("-D", macro);
  return style;
}

}  // namespace infercheck::cli
