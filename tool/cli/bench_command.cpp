#include <algorithm>

#include "tool/cli/console.h"
#include "tool/cli/reports.h"
#include "tool/cli/shared_options.h"
#include "tool/compare/timing.h"
#include "tool/report/latency_table.h"
#include "tool/system/process.h"

namespace infercheck::cli {
namespace {

class Bench : public Command {
  void declare(CommandLine& line) override {
    declare_tree(line, workspace_);
    declare_no_tests(line, workspace_);
    declare_tiling(line, workspace_);
    line.path("--against", "PATH", "Time this older tree too, and fail on a slowdown", against_);
    line.real("--threshold", "The ratio of new time to old that fails (default: 1.3)", 1, 1000,
              options_.threshold);
    declare_jobs(line, options_.search.jobs);
    declare_seed(line, options_.search.seed);
    reports_.declare(line);
  }

  std::unique_ptr<Workspace> open_old_tree(const Workspace& workspace) const {
    if (against_.empty()) return nullptr;
    WorkspaceOptions options = tiled_like(workspace, workspace_);
    options.search.paths = {against_};
    options.ops.clear();
    options.search.root.clear();
    return std::make_unique<Workspace>(options);
  }

  int run() override {
    reports_.prepare();
    Workspace workspace(workspace_);
    const std::unique_ptr<Workspace> old_tree = open_old_tree(workspace);
    system::stop_gently_on_signal();
    RunResult run = with_progress("bench", options_.search,
                                  [&] { return compare::bench(workspace, old_tree.get(), options_); });
    run.command = "bench";
    run.seconds = seconds_since_start();
    const report::TerminalStyle style = terminal_style(workspace_);
    std::vector<std::string> errors = run.problems;
    reports_.write(run, style, Severity::error, errors);
    print(report::render_bench(run, style) + reports_.conformance(run));
    print_errors(errors);
    if (!errors.empty()) return kNotDone;
    return std::ranges::all_of(run.findings,
                               [](const Finding& it) {
                                 return it.cause.aspect == Aspect::not_tiled &&
                                        it.severity != Severity::error;
                               }) &&
                   std::ranges::none_of(run.latencies, &Latency::slower)
               ? kPassed
               : kFailed;
  }

  WorkspaceOptions workspace_;
  fs::path against_;
  compare::BenchOptions options_;
  ReportFiles reports_;
};

const CommandEntry<Bench> kBench({60, "bench", "Time each shape function, or compare it with an older tree's",
                                  "bench path/to/ops\nbench new/ops --against old/ops --threshold 1.5"});

}  // namespace
}  // namespace infercheck::cli
