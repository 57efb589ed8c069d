#include <algorithm>
#include <chrono>

#include "tool/cli/console.h"
#include "tool/cli/reports.h"
#include "tool/cli/shared_options.h"
#include "tool/report/latency_table.h"
#include "tool/report/progress.h"
#include "tool/runner/timing.h"
#include "tool/system/process.h"

namespace infercheck::cli {
namespace {

class Bench : public Command {
  void declare(CommandLine& line) override {
    declare_tree(line, workspace_);
    line.path("--against", "PATH", "Time this older tree too, and fail on a slowdown", against_);
    line.real("--threshold", "The ratio of new time to old that fails (default: 1.3)", 1, 1000,
              options_.threshold);
    declare_jobs(line, options_.search.jobs);
    declare_seed(line, options_.search.seed);
    reports_.declare(line);
  }

  std::unique_ptr<runner::Workspace> open_old_tree() const {
    if (against_.empty()) return nullptr;
    runner::WorkspaceOptions options = workspace_;
    options.search.paths = {against_};
    options.ops.clear();
    options.root.clear();
    return std::make_unique<runner::Workspace>(options);
  }

  int run() override {
    const auto start = std::chrono::steady_clock::now();
    reports_.prepare();
    runner::Workspace workspace(workspace_);
    const std::unique_ptr<runner::Workspace> old_tree = open_old_tree();
    system::stop_gently_on_signal();
    RunResult run;
    {
      report::ProgressBar bar("bench");
      options_.search.on_progress = [&](double fraction, std::string_view op) { bar.update(fraction, op); };
      run = runner::bench(workspace, old_tree.get(), options_);
    }
    run.command = "bench";
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const report::TerminalStyle style = terminal_style(workspace_);
    std::vector<std::string> errors = run.problems;
    reports_.write(run, style, Severity::error, errors);
    print(report::render_bench(run, style) + reports_.conformance(run));
    print_errors(errors);
    if (!errors.empty()) return kNotDone;
    return run.findings.empty() && std::ranges::none_of(run.latencies, &Latency::slower) ? kPassed : kFailed;
  }

  runner::WorkspaceOptions workspace_;
  fs::path against_;
  runner::BenchOptions options_;
  ReportFiles reports_;
};

const Registration<Bench> kBench({60, "bench", "Time each shape function, or compare it with an older tree's",
                                  "bench path/to/ops\nbench new/ops --against old/ops --threshold 1.5"});

}  // namespace
}  // namespace infercheck::cli
