#pragma once

#include "core/finding.h"
#include "tool/cli/command_line.h"
#include "tool/report/terminal.h"

namespace infercheck::cli {

/// The report files that a command was asked for.
class ReportFiles {
 public:
  void declare(CommandLine& line);
  /// `fail_on` is the least severity that gates.
  void write(const RunResult& run, const report::TerminalStyle& style,
             Severity fail_on = Severity::error) const;

 private:
  fs::path json_;
};

}  // namespace infercheck::cli
