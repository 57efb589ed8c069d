#include "tool/runner/operator_search.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "core/list.h"
#include "core/random.h"
#include "tool/runner/causes.h"
#include "tool/runner/test_findings.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/workspace/tilings.h"

// From operators to their findings: makes a job for each, has a Searcher (that of `check` or of `fuzz`) carry
// them out, and merges each run's findings by cause.
namespace infercheck::runner {
namespace {

/// As opposed to a gap, which says more of the seed than of the operator.
bool is_fault(const TracedFinding& found) { return found.finding.cause.law != Law::checked; }

/// Returns whether the other run had a cause that is new, or graver.
bool absorb_faults(WorkerRun& run, WorkerRun& other) {
  const auto causes = [&] {
    std::vector<std::pair<std::string, Severity>> found;
    for (const Finding& finding : merge_findings(run.findings))
      found.emplace_back(finding.id, finding.severity);
    return found;
  };
  const auto before = causes();
  if (other.failure && other.failure->cause.aspect == Aspect::machine) run.failure = other.failure;
  std::ranges::copy_if(other.findings, std::back_inserter(run.findings), is_fault);
  run.summary.cases += other.summary.cases;
  run.summary.accepted += other.summary.accepted;
  return causes() != before;
}

/// Dtype and range functions often have a file of their own. If that does not build, they break no law.
bool may_be_left_out(Workspace& workspace, const tree::Operator& op, Law law) {
  if (op.companions.empty() || !has_trait(law, kReachesCompanions)) return false;
  const auto built = workspace.build(op, compile::Flavour::check);
  const auto* plugin = std::get_if<compile::Plugin>(&built);
  return plugin == nullptr || !plugin->omissions.empty();
}

/// Witnesses get a worker of their own, so that a baseline changes neither what a search finds nor its key in
/// the cache.
WorkerRun search_and_retry(Workspace& workspace, const tree::Operator& op, protocol::Job job) {
  std::vector<Witness> witnesses = std::exchange(job.witnesses, {});
  const bool tiles = job.tiles;
  const bool searches = job.budget > 0;
  WorkerRun run = searches ? run_job(workspace, op, std::move(job)) : empty_run(workspace, op);
  if (witnesses.empty() || run.failure) return run;
  protocol::Job retry{.task = protocol::Task::retry, .tiles = tiles, .witnesses = std::move(witnesses)};
  workspace.configure(op, retry);
  WorkerRun retried = run_job(workspace, op, std::move(retry));
  run.replays = std::move(retried.replays);
  run.failure = std::move(retried.failure);
  return run;
}

void add_calls_of_tests(Workspace& workspace, const SearchOptions& options,
                        std::vector<Assignment>& assignments) {
  std::atomic<std::size_t> done = 0;
  system::parallel_for(assignments.size(), options.jobs, [&](std::size_t i) {
    auto& [op, job] = assignments[i];
    if (system::interrupted() || workspace.tests().files_of(*op).empty()) return;
    // The tests of what is not tiled would be built for nothing.
    if (job.tiles && std::holds_alternative<compile::BuildFailure>(
                         workspace.tilings().build(*op, compile::Flavour::check)))
      return;
    options.on_progress(static_cast<double>(done++) / static_cast<double>(assignments.size()),
                        "tests of " + op->name);
    if (job.tiles) append(job.cases, workspace.tests().calls_of(*op, true));
    append(job.cases, workspace.tests().calls_of(*op));
  });
}

/// The job for one stage, with the stored cases and the witnesses that it can run.
protocol::Job job_for(Workspace& workspace, const Request& request, std::vector<CaseLine> cases, bool tiles,
                      const SearchOptions& options) {
  protocol::Job job{
      .tiles = tiles, .cases = std::move(cases), .seed = options.seed, .coverage = options.coverage};
  workspace.configure(*request.op, job);
  if (!tiles) std::erase_if(job.cases, [](const CaseLine& line) { return asks_for_tiling(line.text); });
  // A worker passes over an empty witness, which keeps the indices in step.
  for (const Finding* finding : request.earlier)
    job.witnesses.push_back(has_replay(*finding) && is_of_tiling(*finding) == tiles ? witness_of(*finding)
                                                                                    : Witness());
  // If all are empty, there is nothing to replay.
  while (!job.witnesses.empty() && job.witnesses.back().call.empty()) job.witnesses.pop_back();
  return job;
}

/// A failure of tiling leaves inference checked.
void add_tiling(WorkerRun tiling, WorkerRun& run) {
  using State = TilingSummary::State;
  blame_machine(tiling);
  OperatorSummary& summary = run.summary;
  summary.tiling = {tiling.complete ? State::tiled : State::not_tiled, tiling.summary.tiling.chips,
                    tiling.summary.cases, tiling.summary.accepted, tiling.summary.example};
  summary.lines = std::max(summary.lines, tiling.summary.lines);
  // Its libraries hold inference too, which is reported already.
  std::ranges::copy_if(tiling.summary.lines_never_run, std::back_inserter(summary.lines_never_run),
                       [](const SourceLine& line) { return line.file.contains("tiling"); });
  append(summary.remarks, tiling.summary.remarks);
  if (tiling.failure) run.findings.push_back({*tiling.failure});
  append(run.findings, std::move(tiling.findings));
  append(run.replays, std::move(tiling.replays));
  append(run.problems, std::move(tiling.problems));
}

OperatorResult gather(Workspace& workspace, const Request& request, WorkerRun run) {
  const bool complete = !run.failure && !system::interrupted();
  blame_machine(run);
  OperatorResult result{.summary = std::move(run.summary),
                        .findings = merge_findings(run.findings),
                        .replays = std::vector<Replay>(request.earlier.size()),
                        .problems = std::move(run.problems),
                        .complete = complete};
  if (std::ranges::any_of(result.findings, [](const Finding& it) { return !it.test.empty(); })) {
    const TestStyle style = workspace.tests().style_of(*request.op);
    for (Finding& finding : result.findings) adapt_gtest(finding.test, style);
  }
  if (run.failure) result.findings.insert(result.findings.begin(), *run.failure);
  for (protocol::Replayed& replayed : run.replays) {
    std::vector<Finding>& shown = result.replays.at(replayed.index).emplace();
    for (TracedFinding& found : replayed.findings) shown.push_back(std::move(found.finding));
  }
  for (std::size_t i = 0; i < result.replays.size(); ++i) {
    Replay& replay = result.replays[i];
    const bool passes = replay && replay->empty();
    if (passes &&
        (!result.complete || may_be_left_out(workspace, *request.op, request.earlier[i]->cause.law)))
      replay.reset();
  }
  return result;
}

}  // namespace

Searcher check_searcher(std::optional<std::uint64_t> cases) {
  return [=](Workspace& workspace, const std::vector<Assignment>& assignments, const SearchOptions& options) {
    std::vector<WorkerRun> runs(assignments.size());
    std::atomic<std::size_t> done = 0;
    system::parallel_for(assignments.size(), options.jobs, [&](std::size_t i) {
      if (system::interrupted()) return;
      options.on_progress(static_cast<double>(done) / static_cast<double>(assignments.size()),
                          assignments[i].op->name);
      protocol::Job job = assignments[i].job;
      if (job.tiles) job.budget /= kTilingCost;
      if (job.tiles) job.most_cases /= kTilingCost;
      if (cases) job.budget = job.most_cases = *cases;
      runs[i] = search_and_retry(workspace, *assignments[i].op, std::move(job));
      keep_best_findings(runs[i].findings);
      ++done;
    });
    return runs;
  };
}

Searcher with_more_seeds(const Searcher& searcher) {
  constexpr std::uint64_t kMostRounds = 32;
  constexpr int kPatience = 3;
  return [=](Workspace& workspace, const std::vector<Assignment>& assignments, const SearchOptions& options) {
    std::vector<WorkerRun> runs = searcher(workspace, assignments, options);
    // By operator: how many more seeds may find nothing. The longer finds went on, the rarer are those left.
    std::map<std::size_t, int> patience;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!runs[i].failure && std::ranges::any_of(runs[i].findings, is_fault)) patience[i] = kPatience;
    }
    for (std::uint64_t round = 1; round <= kMostRounds && !patience.empty() && !system::interrupted();
         ++round) {
      std::vector<Assignment> again;
      for (const auto& [i, left] : patience) {
        protocol::Job& job = again.emplace_back(assignments[i]).job;
        job.seed = mix(job.seed, round);
        job.witnesses.clear();
      }
      auto entry = patience.begin();
      for (WorkerRun& more : searcher(workspace, again, options)) {
        entry->second = absorb_faults(runs[entry->first], more) ? kPatience + 2 * static_cast<int>(round)
                                                                : entry->second - 1;
        ++entry;
      }
      std::erase_if(patience, [](const auto& each) { return each.second == 0; });
    }
    return runs;
  };
}

std::vector<OperatorResult> search_operators(Workspace& workspace, const std::vector<Request>& requests,
                                             CasesByOperator stored, const SearchOptions& options,
                                             const Searcher& searcher) {
  if (requests.empty()) return {};
  std::map<const tree::Operator*, int> uses;
  for (const Request& request : requests) ++uses[request.op];
  std::vector<Assignment> assignments;
  std::vector<char> is_tiled(requests.size());
  system::parallel_for(requests.size(), options.jobs,
                       [&](std::size_t i) { is_tiled[i] = tiles(workspace, *requests[i].op); });
  std::vector<bool> has_tiled_cases;
  for (const Request& request : requests) {
    std::vector<CaseLine> cases =
        --uses[request.op] == 0 ? std::move(stored[request.op]) : std::vector(stored[request.op]);
    const bool with_tiling = is_tiled[has_tiled_cases.size()] != 0;
    has_tiled_cases.push_back(std::ranges::any_of(cases, asks_for_tiling, &CaseLine::text));
    if (with_tiling) assignments.push_back({request.op, job_for(workspace, request, cases, true, options)});
    assignments.push_back({request.op, job_for(workspace, request, std::move(cases), false, options)});
  }
  if (options.uses_tests) add_calls_of_tests(workspace, options, assignments);
  std::vector<WorkerRun> runs = searcher(workspace, assignments, options);
  std::vector<OperatorResult> results;
  for (std::size_t next = 0; const Request& request : requests) {
    const std::size_t i = results.size();
    WorkerRun* const tiling = is_tiled[i] != 0 ? &runs.at(next++) : nullptr;
    WorkerRun& run = runs.at(next++);
    if (options.uses_tests && !run.failure && !system::interrupted()) {
      add_test_findings(workspace, *request.op, false, run);
      if (tiling != nullptr && !tiling->failure) add_test_findings(workspace, *request.op, true, run);
    }
    if (tiling != nullptr) {
      add_tiling(std::move(*tiling), run);
    } else if (!workspace.options().tiling &&
               (has_tiled_cases[i] || tree::seems_to_have_tiling(workspace.tree(), *request.op))) {
      run.summary.tiling.state = TilingSummary::State::not_run;
    } else if (has_tiled_cases[i]) {
      run.problems.push_back(run.summary.source + ": " + request.op->name +
                             " has stored cases with tiling, and no tiling function");
    }
    results.push_back(gather(workspace, request, std::move(run)));
  }
  return results;
}

}  // namespace infercheck::runner
