#include "tool/runner/search.h"

#include <algorithm>
#include <atomic>

#include "tool/runner/sites.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

Examination gather(const Request& request, WorkerRun run) {
  Examination result{.summary = std::move(run.summary),
                     .findings = merge_findings(run.events),
                     .replays = std::vector<gate::Replay>(request.earlier.size()),
                     .complete = !run.failure && !system::interrupted()};
  if (run.failure) result.findings.insert(result.findings.begin(), *run.failure);
  for (Event& event : run.events) {
    if (event.kind == Event::Kind::unreadable) result.problems.push_back(std::move(event.text));
    if (event.kind != Event::Kind::witness) continue;
    gate::Replay& replay = result.replays.at(event.index);
    if (!replay) replay.emplace();
    if (event.failed) replay->push_back(std::move(event.finding));
  }
  // With a file left out of the build, a witness may pass only because the function at fault is absent.
  const bool is_whole =
      std::none_of(result.findings.begin(), result.findings.end(), [](const Finding& finding) {
        return finding.law == Law::checked && finding.witness.empty() && finding.file != finding.source;
      });
  for (gate::Replay& replay : result.replays) {
    if (replay && replay->empty() && !(is_whole && result.complete)) replay.reset();
  }
  return result;
}

}  // namespace

Engine checking_engine(std::optional<std::uint64_t> cases) {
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

std::vector<Examination> examine(Workspace& workspace, const std::vector<Request>& requests,
                                 const StoredCases& stored, const SearchOptions& options,
                                 const Engine& engine) {
  if (requests.empty()) return {};
  std::vector<Assignment> assignments;
  for (const auto& [op, earlier] : requests) {
    protocol::Job job{.seed = options.seed, .coverage = options.coverage};
    workspace.configure(*op, job);
    if (stored.by_operator.contains(op)) job.cases = stored.by_operator.at(op);
    // A worker passes over an empty witness, which keeps the indices in step.
    for (const Finding* finding : earlier)
      job.witnesses.push_back(
          {finding->law, gate::has_replay(*finding) ? finding->witness : "", finding->twin});
    assignments.push_back({op, std::move(job)});
  }
  std::vector<Examination> examinations;
  for (WorkerRun& run : engine(workspace, assignments, options))
    examinations.push_back(gather(requests.at(examinations.size()), std::move(run)));
  return examinations;
}

}  // namespace infercheck::runner
