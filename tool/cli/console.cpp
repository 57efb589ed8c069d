#include "tool/cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/text/escape.h"

namespace infercheck::cli {
namespace {

const auto kStart = std::chrono::steady_clock::now();

void tell(const char* kind, std::string_view message) {
  std::fprintf(stderr, "infercheck: %s: %s\n", kind, escape_controls(message).c_str());
}

void tell_each(const char* kind, const std::vector<std::string>& messages, std::size_t total) {
  constexpr std::size_t kShown = 50;
  for (std::size_t i = 0; i < std::min(messages.size(), kShown); ++i) tell(kind, messages[i]);
  if (total > kShown) tell(kind, "and " + std::to_string(total - kShown) + " more");
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw Error(std::string("cannot write to standard output: ") + std::strerror(errno));
}

void print_error(std::string_view message) { tell("error", message); }

void print_errors(const std::vector<std::string>& messages, std::size_t total) {
  tell_each("error", messages, std::max(total, messages.size()));
}

void print_notes(const std::vector<std::string>& messages) { tell_each("note", messages, messages.size()); }

double seconds_since_start() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - kStart).count();
}

report::TerminalStyle terminal_style(const WorkspaceOptions& workspace) {
  report::TerminalStyle style{.colour = report::wants_colour(STDOUT_FILENO)};
  if (const char* program = std::getenv("INFERCHECK_PROGRAM")) style.program = shell_quote(program);
  const auto repeat = [&](const std::string& option, const std::string& value) {
    style.replay_options += (style.replay_options.empty() ? "" : " ") + option + " " + shell_quote(value);
  };
  if (!workspace.search.root.empty()) repeat("--root", workspace.search.root);
  for (const auto& folder : workspace.build.include_dirs) repeat("-I", folder);
  for (const std::string& macro : workspace.build.macros) repeat("-D", macro);
  return style;
}

}  // namespace infercheck::cli
