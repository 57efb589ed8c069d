#pragma once

#include <optional>
#include <vector>

#include "core/finding.h"
#include "tool/cli/command_line.h"
#include "tool/report/destinations.h"
#include "tool/report/terminal.h"

namespace infercheck::cli {

/// The reports that a command was asked for.
class ReportFiles {
 public:
  void declare(CommandLine& line);
  /// Call it before the work starts and before anything is printed. It refuses an unwritable path, and
  /// keeps standard output for the report that goes there.
  void prepare();
  /// `fail_on` is the least severity that gates. Throws Error only after writing every file that it can.
  void write(const RunResult& run, const report::TerminalStyle& style,
             Severity fail_on = Severity::error) const;

 private:
  /// By format.
  std::vector<fs::path> files_;
  bool conformance_ = false;
  std::optional<report::Destinations> destinations_;
};

}  // namespace infercheck::cli
