#include "tool/runner/search.h"

#include <atomic>
#include <chrono>

#include "tool/runner/sites.h"
#include "tool/runner/stored_cases.h"
#include "tool/runner/worker_run.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;
using protocol::Job;

constexpr std::uint64_t kDefaultBudget = 20'000;
constexpr std::uint64_t kLongestExtension = 8;
constexpr std::uint64_t kWarmUpBudget = 4'000;

using RunOne = std::function<WorkerRun(const tree::Operator&, Job)>;

SearchResult search(Workspace& workspace, const SearchOptions& options, const std::string& command,
                    const RunOne& run_one) {
  const auto start = std::chrono::steady_clock::now();
  const StoredCases stored = read_tree_cases(workspace);
  const std::vector<const tree::Operator*>& operators = workspace.selected();
  std::vector<WorkerRun> runs(operators.size());
  std::atomic<std::size_t> done = 0;
  system::parallel_for(operators.size(), options.jobs, [&](std::size_t i) {
    if (system::interrupted()) return;
    options.on_progress(static_cast<double>(done) / static_cast<double>(operators.size()),
                        operators[i]->name);
    Job job{.seed = options.seed};
    if (const auto lines = stored.by_operator.find(operators[i]); lines != stored.by_operator.end())
      job.cases = lines->second;
    runs[i] = run_one(*operators[i], std::move(job));
    ++done;
  });

  SearchResult result{{.command = command, .root = workspace.root_from_here()}, stored.malformed};
  // A narrowed run may have left out the operators that such lines are for.
  if (!workspace.is_partial()) {
    result.unreadable.insert(result.unreadable.end(), stored.for_unknown_operators.begin(),
                             stored.for_unknown_operators.end());
  }
  for (WorkerRun& run : runs) {
    if (run.summary.op.empty()) continue;
    result.run.operators.push_back(std::move(run.summary));
    if (run.failure) result.run.findings.push_back(*run.failure);
    for (Finding& finding : merge_findings(run.events)) result.run.findings.push_back(std::move(finding));
    for (const Event& event : run.events) {
      if (event.kind == Event::Kind::unreadable) result.unreadable.push_back(event.text);
    }
  }
  result.run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace

SearchResult check(Workspace& workspace, const SearchOptions& options) {
  return search(workspace, options, "check", [&](const tree::Operator& op, Job job) {
    job.budget = options.cases.value_or(kDefaultBudget);
    job.most_cases = options.cases.value_or(kDefaultBudget * kLongestExtension);
    return run_job(workspace, op, std::move(job));
  });
}

SearchResult fuzz(Workspace& workspace, const SearchOptions& options, const FuzzOptions& fuzzing) {
  const std::size_t jobs = options.jobs == 0 ? system::processor_count() : options.jobs;
  const std::size_t rounds = (workspace.selected().size() + jobs - 1) / jobs;
  return search(workspace, options, "fuzz", [&](const tree::Operator& op, Job job) {
    const fs::path file = fuzzing.corpus / workspace.relative(op.source.parent_path()) / (op.name + ".cases");
    if (!fuzzing.corpus.empty() && fs::exists(file)) {
      for (CaseLine& line : split_case_file(file, system::read_text(file)))
        job.seeds.push_back(std::move(line.text));
    }
    job.task = protocol::Task::fuzz;
    job.budget = job.most_cases = kWarmUpBudget;
    job.seconds = fuzzing.seconds / static_cast<double>(rounds);
    WorkerRun run = run_job(workspace, op, std::move(job));
    std::string kept;
    for (const Event& event : run.events) kept += event.kind == Event::Kind::seed ? event.text + "\n" : "";
    if (!fuzzing.corpus.empty() && !kept.empty()) system::write_file(file, kept);
    return run;
  });
}

}  // namespace infercheck::runner
