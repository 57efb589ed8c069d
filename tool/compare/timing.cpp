#include "tool/compare/timing.h"

#include <algorithm>

#include "tool/compare/versions.h"
#include "tool/runner/causes.h"
#include "tool/runner/sites.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/workspace/stored_cases.h"
#include "tool/workspace/tests.h"
#include "tool/workspace/tilings.h"

namespace infercheck::compare {
namespace {

constexpr std::uint64_t kSearchBudget = 4'000;
/// Where a process happens to put code and data can cost one version a few nanoseconds for as long as it
/// lives. A slowdown therefore has to show in this many processes.
constexpr std::uint64_t kConfirmations = 5;
constexpr double kLeastSlowdownNanoseconds = 1;

/// The timing of one operator.
class OperatorTiming {
 public:
  OperatorTiming(Workspace& workspace, Workspace* old_tree, const Counterparts& pair, bool tiles)
      : workspace_(workspace),
        old_tree_(old_tree),
        op_(*pair.after),
        old_op_(pair.before),
        job_{.task = protocol::Task::time, .tiles = tiles} {}

  const tree::Operator& op() const { return op_; }

  /// Builds, and has the sanitized worker choose cases.
  void prepare(std::vector<CaseLine> stored, std::uint64_t seed) {
    if (job_.tiles) append(stored, workspace_.tests().calls_of(op_, true));
    append(stored, workspace_.tests().calls_of(op_));
    if (!job_.tiles) std::erase_if(stored, [](const CaseLine& line) { return asks_for_tiling(line.text); });
    protocol::Job search{.task = protocol::Task::sample,
                         .tiles = job_.tiles,
                         .cases = std::move(stored),
                         .seed = seed,
                         .budget = kSearchBudget};
    workspace_.configure(op_, search);
    run_ = runner::run_job(workspace_, op_, std::move(search));
    for (const protocol::Seed& it : run_.seeds) {
      if (is_dynamic_.emplace(it.text, it.is_dynamic).second) job_.seeds.push_back(it.text);
    }
    if (!run_.complete) return;
    plugin_ = runner::build_plugin(workspace_, op_, compile::Flavour::bench, run_, job_.tiles);
    if (plugin_) runner::aim_job(op_, *plugin_, job_);
    if (plugin_ && old_tree_ != nullptr) prepare_old_version();
  }

  void time(double threshold) {
    if (!plugin_) return;
    latencies_ = run_timer(job_);
    for (Latency& latency : latencies_) confirm(latency, threshold);
    run_.summary.cases = run_.summary.accepted = latencies_.size();
    if (run_.failure || system::interrupted()) return;
    const bool compared = std::ranges::any_of(latencies_, [](const Latency& it) { return it.ratio > 0; });
    if (latencies_.empty() && crashes_.findings.empty()) {
      fail(job_.tiles ? Aspect::not_tiled : Aspect::nothing_accepted,
           "was not timed: it accepts none of the generated cases; put a valid case in a .cases "
           "file beside it");
    } else if (!latencies_.empty() && !job_.old_library.empty() && !compared) {
      fail(Aspect::not_compared, "was not compared: the old version answers none of the timed cases");
    }
  }

  void add_to(RunResult& result) {
    if (run_.summary.op.empty()) return;
    if (plugin_) runner::locate_findings(workspace_, op_, *plugin_, crashes_);
    if (!job_.tiles) result.operators.push_back(run_.summary);
    runner::blame_machine(run_);
    if (run_.failure) result.findings.push_back(*run_.failure);
    for (Finding& finding : runner::merge_findings(crashes_.findings))
      result.findings.push_back(std::move(finding));
    result.latencies.insert(result.latencies.end(), latencies_.begin(), latencies_.end());
    for (const std::string& problem : run_.problems) {
      if (!std::ranges::contains(result.problems, problem)) result.problems.push_back(problem);
    }
  }

 private:
  void fail(Aspect aspect, const std::string& message) {
    run_.failure = runner::finding_about(workspace_, op_, aspect, message);
  }

  void prepare_old_version() {
    if (old_op_ == nullptr || (job_.tiles && !runner::tiles(*old_tree_, *old_op_))) {
      run_.summary.remarks.emplace_back("not in the old tree");
      return;
    }
    runner::WorkerRun old_run;
    if (const auto plugin =
            runner::build_plugin(*old_tree_, *old_op_, compile::Flavour::bench, old_run, job_.tiles)) {
      job_.old_tiling = to_protocol(plugin->tiling);
      job_.old_library = plugin->library;
      job_.old_proto = old_op_->proto_text;
    } else if (old_run.failure) {
      fail(old_run.failure->cause.aspect == Aspect::machine ? Aspect::machine : Aspect::not_compared,
           "was not compared: the old version " + old_run.failure->message);
    }
  }

  std::vector<Latency> run_timer(const protocol::Job& job) {
    if (system::interrupted()) return {};
    runner::WorkerRun run = runner::run_worker(workspace_, op_, job);
    if (run.failure) run_.failure = run.failure;
    std::ranges::move(run.findings, std::back_inserter(crashes_.findings));
    for (Latency& latency : run.latencies) {
      latency.source = run.summary.source;
      latency.dynamic = is_dynamic_.at(latency.call);
    }
    return run.latencies;
  }

  /// Leaves the measurement with the lowest ratio.
  void confirm(Latency& latency, double threshold) {
    const auto looks_slower = [&] {
      return latency.ratio > threshold &&
             latency.nanoseconds > latency.old_nanoseconds + kLeastSlowdownNanoseconds;
    };
    protocol::Job job = job_;
    job.seeds = {latency.call};
    for (job.seed = 1; job.seed < kConfirmations && looks_slower(); ++job.seed) {
      for (const Latency& again : run_timer(job)) {
        if (again.ratio > 0 && again.ratio < latency.ratio) latency = again;
      }
    }
    latency.slower = looks_slower();
  }

  Workspace& workspace_;
  Workspace* old_tree_;
  const tree::Operator& op_;
  const tree::Operator* old_op_;
  protocol::Job job_;
  runner::WorkerRun run_;
  std::optional<compile::Plugin> plugin_;

  std::map<std::string, bool> is_dynamic_;
  std::vector<Latency> latencies_;
  runner::WorkerRun crashes_;
};

}  // namespace

RunResult bench(Workspace& workspace, Workspace* old_tree, const BenchOptions& options) {
  std::vector<Counterparts> pairs = pair_operators(old_tree, &workspace, {});
  std::erase_if(pairs, [](const Counterparts& pair) {
    return pair.after == nullptr || !pair.after->has_shape_function;
  });
  for (Counterparts& pair : pairs) {
    if (pair.before != nullptr && !pair.before->has_shape_function) pair.before = nullptr;
  }
  StoredCases stored = read_tree_cases(workspace);
  std::vector<OperatorTiming> timings;
  timings.reserve(2 * pairs.size());
  for (const Counterparts& pair : pairs) {
    timings.emplace_back(workspace, old_tree, pair, false);
    if (runner::tiles(workspace, *pair.after)) timings.emplace_back(workspace, old_tree, pair, true);
    stored.by_operator.try_emplace(pair.after);
  }
  const auto show = [&](double start, std::size_t i) {
    options.search.on_progress(start + static_cast<double>(i) / static_cast<double>(2 * timings.size()),
                               timings[i].op().name);
  };
  system::parallel_for(timings.size(), options.search.jobs, [&](std::size_t i) {
    if (system::interrupted()) return;
    show(0, i);
    timings[i].prepare(stored.by_operator.at(&timings[i].op()), options.search.seed);
  });

  RunResult result{.root = workspace.root_from_here(), .seed = options.search.seed};
  append(result.problems, find_unused_files(workspace, stored));
  // One at a time and after all builds, so that the run adds no noise of its own.
  for (std::size_t i = 0; i < timings.size(); ++i) {
    show(0.5, i);
    timings[i].time(options.threshold);
    timings[i].add_to(result);
  }
  if (system::interrupted()) result.problems.emplace_back("interrupted: not every operator was timed");
  return result;
}

}  // namespace infercheck::compare
