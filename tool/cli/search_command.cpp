#include "tool/cli/search_command.h"

#include <algorithm>
#include <chrono>

#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/report/progress.h"
#include "tool/system/process.h"

namespace infercheck::cli {

void SearchCommand::declare(CommandLine& line) {
  declare_tree(line, workspace_);
  declare_jobs(line, search_.jobs);
  declare_seed(line, search_.seed);
  declare_fail_on(line, fail_on_);
  line.flag("--coverage", "List the source lines that never ran", search_.coverage);
  reports_.declare(line);
}

int SearchCommand::search_and_report(const std::string& command, const runner::Engine& engine) {
  const auto start = std::chrono::steady_clock::now();
  runner::Workspace workspace(workspace_);
  system::stop_gently_on_signal();
  RunResult run;
  {
    report::ProgressBar bar(command);
    search_.on_progress = [&](double fraction, std::string_view detail) { bar.update(fraction, detail); };
    run = runner::search(workspace, search_, engine);
  }
  run.command = command;
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const report::TerminalStyle style = terminal_style(workspace_);
  print(report::render_run(run, style));
  reports_.write(run, style, fail_on_);
  print_errors(run.problems);
  if (!run.problems.empty()) return kNotDone;
  const auto gates = [&](const Finding& finding) {
    return finding.status == FindingStatus::fresh && finding.severity >= fail_on_;
  };
  return std::any_of(run.findings.begin(), run.findings.end(), gates) ? kFailed : kPassed;
}

}  // namespace infercheck::cli
