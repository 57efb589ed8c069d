#include "tool/runner/timing.h"

#include <algorithm>

#include "tool/runner/causes.h"
#include "tool/runner/sites.h"
#include "tool/runner/stored_cases.h"
#include "tool/runner/versions.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

constexpr std::uint64_t kSearchBudget = 4'000;
constexpr std::uint64_t kMostCases = 160'000;
/// Where a process happens to put code and data can cost one version a few nanoseconds for as long as it
/// lives. A slowdown therefore has to show in this many processes.
constexpr std::uint64_t kConfirmations = 5;
constexpr double kLeastSlowdownNanoseconds = 1;

/// The timing of one operator.
class Session {
 public:
  Session(Workspace& workspace, Workspace* old_tree, const Counterparts& pair)
      : workspace_(workspace), old_tree_(old_tree), op_(*pair.after), old_op_(pair.before) {}

  /// Builds, and has the sanitized worker choose cases.
  void prepare(std::vector<CaseLine> stored, std::uint64_t seed) {
    protocol::Job search{.task = protocol::Task::sample,
                         .cases = std::move(stored),
                         .seed = seed,
                         .budget = kSearchBudget,
                         .most_cases = kMostCases};
    workspace_.configure(op_, search);
    run_ = run_job(workspace_, op_, std::move(search));
    for (const Event& event : run_.events) {
      if (event.kind == Event::Kind::seed && is_dynamic_.emplace(event.text, event.index != 0).second)
        job_.seeds.push_back(event.text);
    }
    if (!run_.complete) return;
    plugin_ = build_plugin(workspace_, op_, tree::Flavour::bench, run_);
    if (plugin_) aim_job(op_, *plugin_, job_);
    if (plugin_ && old_tree_ != nullptr) prepare_old_version();
  }

  void time(double threshold) {
    if (!plugin_) return;
    latencies_ = run_timer(job_);
    for (Latency& latency : latencies_) confirm(latency, threshold);
    run_.summary.cases = run_.summary.accepted = latencies_.size();
    if (run_.failure || system::interrupted()) return;
    const bool compared = std::ranges::any_of(latencies_, [](const Latency& it) { return it.ratio > 0; });
    if (latencies_.empty() && crashes_.empty()) {
      fail("nothing accepted",
           "was not timed: it accepts none of the generated cases; put a valid case in a .cases "
           "file beside it");
    } else if (!latencies_.empty() && !job_.old_library.empty() && !compared) {
      fail("not compared", "was not compared: the old version answers none of the timed cases");
    }
  }

  void add_to(RunResult& result) {
    if (run_.summary.op.empty()) return;
    if (plugin_) locate_findings(workspace_, op_, *plugin_, crashes_);
    result.operators.push_back(run_.summary);
    if (run_.failure) result.findings.push_back(*run_.failure);
    for (Finding& finding : merge_findings(crashes_)) result.findings.push_back(std::move(finding));
    result.latencies.insert(result.latencies.end(), latencies_.begin(), latencies_.end());
    for (const Event& event : run_.events) {
      if (event.kind == Event::Kind::unreadable && std::ranges::count(result.problems, event.text) == 0)
        result.problems.push_back(event.text);
    }
  }

 private:
  void fail(const std::string& detail, const std::string& message) {
    run_.failure = finding_about(workspace_, op_, Law::checked, detail, message);
  }

  void prepare_old_version() {
    if (old_op_ == nullptr) {
      run_.summary.remarks.emplace_back("not in the old tree");
      return;
    }
    WorkerRun old_run;
    if (const auto plugin = build_plugin(*old_tree_, *old_op_, tree::Flavour::bench, old_run)) {
      job_.old_library = plugin->library;
      job_.old_proto = old_op_->proto_text;
    } else if (old_run.failure) {
      fail("not compared", "was not compared: the old version " + old_run.failure->message);
    }
  }

  std::vector<Latency> run_timer(const protocol::Job& job) {
    std::vector<Latency> latencies;
    if (system::interrupted()) return latencies;
    WorkerRun run = run_worker(workspace_, op_, job);
    if (run.failure) run_.failure = run.failure;
    for (Event& event : run.events) {
      if (event.kind == Event::Kind::finding) crashes_.push_back(event);
      if (event.kind != Event::Kind::latency) continue;
      event.latency.source = run.summary.source;
      event.latency.dynamic = is_dynamic_.at(job.seeds.at(event.index));
      latencies.push_back(std::move(event.latency));
    }
    return latencies;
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
  WorkerRun run_;
  std::optional<tree::Plugin> plugin_;
  protocol::Job job_{.task = protocol::Task::time};
  std::map<std::string, bool> is_dynamic_;
  std::vector<Latency> latencies_;
  std::vector<Event> crashes_;
};

}  // namespace

RunResult bench(Workspace& workspace, Workspace* old_tree, const BenchOptions& options) {
  std::vector<Counterparts> pairs = pair_operators(old_tree, &workspace, {});
  std::erase_if(pairs, [](const Counterparts& pair) { return pair.after == nullptr; });
  StoredCases stored = read_tree_cases(workspace);
  std::vector<Session> sessions;
  sessions.reserve(pairs.size());
  for (const Counterparts& pair : pairs) {
    sessions.emplace_back(workspace, old_tree, pair);
    stored.by_operator.try_emplace(pair.after);
  }
  const auto show = [&](double start, std::size_t i) {
    options.search.on_progress(start + static_cast<double>(i) / static_cast<double>(2 * pairs.size()),
                               pairs[i].after->name);
  };
  system::parallel_for(pairs.size(), options.search.jobs, [&](std::size_t i) {
    if (system::interrupted()) return;
    show(0, i);
    sessions[i].prepare(stored.by_operator.at(pairs[i].after), options.search.seed);
  });

  RunResult result{
      .root = workspace.root_from_here(), .seed = options.search.seed, .problems = stored.malformed};
  // One at a time and after all builds, so that the run adds no noise of its own.
  for (std::size_t i = 0; i < sessions.size(); ++i) {
    show(0.5, i);
    sessions[i].time(options.threshold);
    sessions[i].add_to(result);
  }
  if (system::interrupted()) result.problems.emplace_back("interrupted: not every operator was timed");
  return result;
}

}  // namespace infercheck::runner
