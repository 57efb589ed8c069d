#include "tool/report/replay.h"

#include <algorithm>
#include <filesystem>

#include "core/text/escape.h"
#include "core/text/spelling.h"

namespace infercheck::report {

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || std::string_view("+,-./:=@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  // Only $'...' can spell a control character without holding it.
  const bool has_controls = escape_controls(word) != word;
  std::string body;
  for (const char c : word) {
    if (c == '\'') {
      body += has_controls ? "\\'" : "'\\''";
    } else {
      body.append(has_controls && c == '\\' ? 2 : 1, c);
    }
  }
  return (has_controls ? "$'" : "'") + escape_controls(body) + "'";
}

std::string path_from_caller(const RunResult& run, const std::string& path) {
  return (std::filesystem::path(run.root) / path).lexically_normal().string();
}

std::string replay_command(const RunResult& run, const Finding& finding, const TerminalStyle& style) {
  if (finding.witness.empty()) return "";
  std::string command = style.program + " infer";
  if (!finding.source.empty()) {
    const std::string source = path_from_caller(run, finding.source);
    command += " --src " + shell_quote(source.starts_with('-') ? "./" + source : source);
  }
  const std::size_t options = style.replay_options.find_first_not_of(' ');
  if (options != std::string::npos) command += " " + style.replay_options.substr(options);
  return command + " " + shell_quote(finding.witness);
}

}  // namespace infercheck::report
