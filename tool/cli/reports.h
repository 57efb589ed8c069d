#pragma once

#include <optional>
#include <vector>

#include "core/run_result.h"
#include "tool/cli/command_line.h"
#include "tool/report/destinations.h"
#include "tool/report/terminal.h"

namespace infercheck::cli {

/// The reports that a command was asked for.
class ReportFiles {
 public:
  void declare(CommandLine& line);
  /// Without `--conformance`.
  void declare_files(CommandLine& line);
  /// Call it before the work starts and before anything is printed. It refuses an unwritable path, and
  /// keeps standard output for the report that goes there. `others` are as for Destinations.
  void prepare(const std::vector<fs::path>& others = {});
  /// As Destinations::write. `fail_on` is the least severity that gates. `json` replaces the usual JSON
  /// report.
  void write(const RunResult& run, const report::TerminalStyle& style, Severity fail_on,
             std::vector<std::string>& errors, const std::string& json = "");
  /// What `--conformance` prints; empty without it.
  std::string conformance(const RunResult& run) const;

 private:
  /// By format.
  std::vector<fs::path> files_;
  bool conformance_ = false;
  std::optional<report::Destinations> destinations_;
};

}  // namespace infercheck::cli
