#include "tool/runner/search.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "core/random.h"
#include "tool/runner/causes.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

/// As opposed to a gap, which says more of the seed than of the operator.
bool is_fault(const Event& event) {
  return event.kind == Event::Kind::finding && event.finding.law != Law::checked;
}

/// Returns whether the other run had a cause that is new, or graver.
bool absorb_faults(WorkerRun& run, WorkerRun& other) {
  const auto causes = [&] {
    std::vector<std::pair<std::string, Severity>> found;
    for (const Finding& finding : merge_findings(run.events))
      found.emplace_back(finding.id, finding.severity);
    return found;
  };
  const auto before = causes();
  for (Event& event : other.events) {
    if (is_fault(event)) run.events.push_back(std::move(event));
  }
  run.summary.cases += other.summary.cases;
  run.summary.accepted += other.summary.accepted;
  return causes() != before;
}

/// Dtype and range functions often have a file of their own. If that does not build, they break no law.
bool may_be_left_out(Workspace& workspace, const tree::Operator& op, Law law) {
  if (op.companions.empty() ||
      (law != Law::dtype && law != Law::range && law != Law::reference && law != Law::no_crash))
    return false;
  const auto built = workspace.build(op, tree::Flavour::check);
  const auto* plugin = std::get_if<tree::Plugin>(&built);
  return plugin == nullptr || !plugin->omissions.empty();
}

Examination gather(Workspace& workspace, const Request& request, WorkerRun run) {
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
  for (std::size_t i = 0; i < result.replays.size(); ++i) {
    gate::Replay& replay = result.replays[i];
    const bool passes = replay && replay->empty();
    if (passes && (!result.complete || may_be_left_out(workspace, *request.op, request.earlier[i]->law)))
      replay.reset();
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
      keep_best_findings(runs[i].events);
      ++done;
    });
    return runs;
  };
}

Engine with_more_seeds(const Engine& engine) {
  constexpr std::uint64_t kMostRounds = 12;
  constexpr int kPatience = 3;
  return [=](Workspace& workspace, const std::vector<Assignment>& assignments, const SearchOptions& options) {
    std::vector<WorkerRun> runs = engine(workspace, assignments, options);
    // By operator: how many more seeds may find nothing.
    std::map<std::size_t, int> patience;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!runs[i].failure && std::any_of(runs[i].events.begin(), runs[i].events.end(), is_fault))
        patience[i] = kPatience;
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
      for (WorkerRun& more : engine(workspace, again, options)) {
        entry->second = absorb_faults(runs[entry->first], more) ? kPatience : entry->second - 1;
        ++entry;
      }
      std::erase_if(patience, [](const auto& each) { return each.second == 0; });
    }
    return runs;
  };
}

std::vector<Examination> examine(Workspace& workspace, const std::vector<Request>& requests,
                                 CasesByOperator stored, const SearchOptions& options, const Engine& engine) {
  if (requests.empty()) return {};
  std::map<const tree::Operator*, int> uses;
  for (const Request& request : requests) ++uses[request.op];
  std::vector<Assignment> assignments;
  for (const auto& [op, earlier] : requests) {
    protocol::Job job{.seed = options.seed, .coverage = options.coverage};
    workspace.configure(*op, job);
    job.cases = --uses[op] == 0 ? std::move(stored[op]) : std::vector(stored[op]);
    // A worker passes over an empty witness, which keeps the indices in step.
    for (const Finding* finding : earlier)
      job.witnesses.push_back(
          {finding->law, gate::has_replay(*finding) ? finding->witness : "", finding->twin});
    // At the end it is not needed, and without it the job may have a cached result.
    while (!job.witnesses.empty() && job.witnesses.back().witness.empty()) job.witnesses.pop_back();
    assignments.push_back({op, std::move(job)});
  }
  std::vector<Examination> examinations;
  for (WorkerRun& run : engine(workspace, assignments, options))
    examinations.push_back(gather(workspace, requests.at(examinations.size()), std::move(run)));
  return examinations;
}

}  // namespace infercheck::runner
