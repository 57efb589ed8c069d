#include <algorithm>

#include "tool/cli/commands.h"
#include "tool/cli/console.h"
#include "tool/protocol/json.h"
#include "tool/report/progress.h"
#include "tool/system/files.h"
#include "tool/system/process.h"

namespace infercheck::cli {
namespace {

template <typename Search>
int search_and_report(const Arguments& arguments, const std::string& title, Search search) {
  runner::Workspace workspace(arguments.workspace);
  system::stop_gently_on_signal();
  runner::SearchResult result;
  {
    report::ProgressBar bar(title);
    runner::SearchOptions options = arguments.search;
    options.on_progress = [&](double fraction, std::string_view detail) { bar.update(fraction, detail); };
    result = search(workspace, options);
  }
  const RunResult& run = result.run;
  print(report::render_run(run, terminal_style(arguments)));
  if (!arguments.json.empty()) system::write_file(arguments.json, protocol::to_json(run));

  if (system::interrupted())
    result.unreadable.emplace_back("interrupted: the report holds only what was found so far");
  print_errors(result.unreadable);
  if (!result.unreadable.empty()) return kNotDone;
  const auto gates = [&](const Finding& finding) {
    return finding.status == FindingStatus::fresh && finding.severity >= arguments.fail_on;
  };
  return std::any_of(run.findings.begin(), run.findings.end(), gates) ? kFailed : kPassed;
}

}  // namespace

int run_check(const Arguments& arguments) { return search_and_report(arguments, "checking", runner::check); }

int run_fuzz(const Arguments& arguments) {
  return search_and_report(arguments, "fuzzing",
                           [&](runner::Workspace& workspace, const runner::SearchOptions& options) {
                             return runner::fuzz(workspace, options, arguments.fuzzing);
                           });
}

}  // namespace infercheck::cli
