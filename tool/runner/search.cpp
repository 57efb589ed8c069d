#include "tool/runner/search.h"

#include <atomic>

#include "tool/runner/sites.h"
#include "tool/runner/stored_cases.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {

Engine checking_engine(std::optional<std::uint64_t> cases) {
  constexpr std::uint64_t kDefaultBudget = 20'000;
  constexpr std::uint64_t kLongestExtension = 8;
  return [=](Workspace& workspace, const std::vector<Assignment>& assignments, const SearchOptions& options) {
    std::vector<WorkerRun> runs(assignments.size());
    std::atomic<std::size_t> done = 0;
    system::parallel_for(assignments.size(), options.jobs, [&](std::size_t i) {
      if (system::interrupted()) return;
      options.on_progress(static_cast<double>(done) / static_cast<double>(assignments.size()),
                          assignments[i].op->name);
      protocol::Job job = assignments[i].job;
      job.budget = cases.value_or(kDefaultBudget);
      job.most_cases = cases.value_or(kDefaultBudget * kLongestExtension);
      runs[i] = run_job(workspace, *assignments[i].op, std::move(job));
      ++done;
    });
    return runs;
  };
}

RunResult search(Workspace& workspace, const SearchOptions& options, const Engine& engine) {
  StoredCases stored = read_tree_cases(workspace);
  std::vector<Assignment> assignments;
  for (const tree::Operator* op : workspace.selected()) {
    assignments.push_back(
        {op,
         {.cases = std::move(stored.by_operator[op]), .seed = options.seed, .coverage = options.coverage}});
  }

  RunResult result{.root = workspace.root_from_here(), .seed = options.seed, .problems = stored.malformed};
  // A narrowed run may have left out the operators that such lines are for.
  if (!workspace.is_partial()) {
    result.problems.insert(result.problems.end(), stored.for_unknown_operators.begin(),
                           stored.for_unknown_operators.end());
  }
  for (WorkerRun& run : engine(workspace, assignments, options)) {
    if (run.summary.op.empty()) continue;
    result.operators.push_back(std::move(run.summary));
    if (run.failure) result.findings.push_back(*run.failure);
    for (Finding& finding : merge_findings(run.events)) result.findings.push_back(std::move(finding));
    for (const protocol::Event& event : run.events) {
      if (event.kind == protocol::Event::Kind::unreadable) result.problems.push_back(event.text);
    }
  }
  if (system::interrupted())
    result.problems.emplace_back("interrupted: the report holds only what was found so far");
  return result;
}

}  // namespace infercheck::runner
