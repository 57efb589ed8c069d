#pragma once

#include <cstddef>
#include <string>

#include "core/run_result.h"
#include "tool/report/terminal.h"

// The report files. Each is valid UTF-8 whatever bytes the run holds.
namespace infercheck::report {

struct Report {
  const RunResult& run;
  /// For the replay commands; without colour.
  TerminalStyle style;
  /// The least severity that gates.
  Severity fail_on = Severity::error;
};

std::string render_junit(const Report& report);
std::string render_sarif(const Report& report);
std::string render_html(const Report& report);

/// A job summary may have 1 MiB on GitHub, and a comment 65,536 characters.
inline constexpr std::size_t kLargestMarkdown = 65'000;
std::string render_markdown(const Report& report);

}  // namespace infercheck::report
