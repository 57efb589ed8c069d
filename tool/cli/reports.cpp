#include "tool/cli/reports.h"

#include "tool/protocol/json.h"
#include "tool/system/files.h"

namespace infercheck::cli {

void ReportFiles::declare(CommandLine& line) { line.path("--json", "FILE", "Write a JSON report", json_); }

void ReportFiles::write(const RunResult& run, const report::TerminalStyle& /*style*/,
                        Severity /*fail_on*/) const {
  if (!json_.empty()) system::write_file(json_, protocol::to_json(run));
}

}  // namespace infercheck::cli
