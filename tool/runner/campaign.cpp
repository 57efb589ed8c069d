#include "tool/runner/campaign.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "tool/runner/causes.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

/// The rest follow from the tree itself, and every run finds them again.
bool is_worth_saving(const Finding& finding) {
  return !finding.witness.empty() && finding.law != Law::expectation && finding.law != Law::checked;
}

/// Cases for the search that opens a slice. A first slice with time enough searches as far as `check` does.
std::uint64_t warm_up_budget(const Slice& slice, bool is_first) {
  constexpr double kLeast = 2'000;
  constexpr double kMost = 20'000;
  return static_cast<std::uint64_t>(is_first ? std::clamp(slice.seconds * kMost, kLeast, kMost) : kLeast);
}

}  // namespace

Campaign::Campaign(Workspace& workspace, const Assignment& assignment, const fs::path& corpus)
    : workspace_(workspace),
      op_(*assignment.op),
      job_(assignment.job),
      corpus_(workspace, op_, corpus),
      seeds_(corpus_.seeds.read()),
      resumed_(!seeds_.empty()) {
  job_.task = protocol::Task::fuzz;
  for (const std::string& line : corpus_.findings.read()) {
    std::optional<protocol::Witness> witness = parse_witness(line);
    if (!witness) continue;
    job_.witnesses.push_back(std::move(*witness));
    saved_.push_back(line);
  }
}

bool Campaign::build() {
  run_ = empty_run(workspace_, op_);
  // Optimised code mixes the lines that ran with those that did not.
  plugin_ = build_plugin(workspace_, op_, job_.coverage ? tree::Flavour::check : tree::Flavour::fuzz, run_);
  if (plugin_) aim_job(op_, *plugin_, job_);
  return plugin_.has_value();
}

protocol::Job Campaign::job_for(const Slice& slice) {
  const std::scoped_lock lock(mutex_);
  protocol::Job job = job_;
  if (replayed_) job.witnesses.clear();
  // Of the cases that reach one edge, the first is kept.
  job.seeds.assign(seeds_.begin(), seeds_.end());
  std::ranges::sort(job.seeds, {}, [](std::string_view seed) { return std::pair(seed.size(), seed); });
  job.seed = slice.seed;
  job.seconds = slice.seconds;
  job.most_seconds = slice.most_seconds;
  job.budget = job.most_cases = warm_up_budget(slice, !fuzzed_);
  return job;
}

Campaign::Standing Campaign::fuzz(const Slice& slice, const std::function<double()>& elapsed) {
  const protocol::Job job = job_for(slice);
  bool found = false;
  WorkerRun run = run_worker(workspace_, op_, job, [&](const Event& event) {
    if (event.kind != Event::Kind::finding || event.finding.law == Law::checked) return;
    const std::scoped_lock lock(mutex_);
    const std::size_t causes = causes_.size();
    save_at_once(event);
    found |= causes_.size() > causes;
  });

  const std::scoped_lock lock(mutex_);
  const std::uint64_t edges_before = run_.summary.edges_covered;
  if (!replayed_) absorb_replays(run);
  absorb_events(job, run);
  if (run.failure) run_.failure = run.failure;
  if (!run.summary.signature.empty()) absorb_summary(run, elapsed());
  return {.fuzzed = fuzzed_,
          .broken = run_.failure.has_value(),
          .grew = found || run_.summary.edges_covered > edges_before,
          .edges_left = run_.summary.edges - run_.summary.edges_covered};
}

/// Every slice finds the same causes again, so only a better witness is kept.
void Campaign::save_at_once(const Event& event) {
  const Finding& finding = event.finding;
  const Merit merit{finding.severity, finding.trust, -event.oddness, -std::ssize(finding.witness)};
  const auto [cause, is_new] = causes_.try_emplace({finding.law, finding.detail, event.stack}, merit);
  if (!is_new && merit <= cause->second && finding.law != Law::expectation) return;
  cause->second = merit;
  run_.events.push_back(event);
  run_.events.back().kind = Event::Kind::finding;
  if (is_worth_saving(finding) && judged_.insert(to_line(finding)).second)
    store(corpus_.findings, {to_line(finding)});
}

void Campaign::absorb_replays(WorkerRun& slice) {
  const std::size_t callers = job_.witnesses.size() - saved_.size();
  std::erase_if(run_.events, [](const Event& event) { return event.kind == Event::Kind::witness; });
  Lines fixed;
  for (const Event& event : slice.events) {
    if (event.kind != Event::Kind::witness) continue;
    if (event.index < callers) {
      run_.events.push_back(event);
      continue;
    }
    judged_.insert(saved_[event.index - callers]);
    if (event.failed) {
      save_at_once(event);
    } else {
      const protocol::Witness& witness = job_.witnesses[event.index];
      fixed.insert(witness.twin.empty() ? witness.witness : witness.twin);
    }
  }
  // What once showed a fault is a good place to start.
  seeds_.insert(fixed.begin(), fixed.end());
  store(corpus_.seeds, fixed);
  replayed_ = slice.complete;
}

void Campaign::absorb_events(const protocol::Job& job, WorkerRun& slice) {
  Lines added;
  Lines removed;
  std::vector<Event> unchecked;
  for (Event& event : slice.events) {
    if (event.kind == Event::Kind::seed && seeds_.insert(event.text).second) added.insert(event.text);
    if (event.kind == Event::Kind::redundant) removed.insert(job.seeds.at(event.index));
    if (event.kind == Event::Kind::unreadable) problems_.insert(event.text);
    add_blocks(event, coverage_);
    if (event.kind == Event::Kind::finding && event.finding.law == Law::checked)
      unchecked.push_back(std::move(event));
  }
  for (const std::string& line : removed) seeds_.erase(line);
  store(corpus_.seeds, added, removed);

  if (!slice.complete) return;
  fuzzed_ = true;
  if (!unchecked_) unchecked_ = unchecked;
  std::erase_if(*unchecked_, [&](const Event& earlier) {
    return std::ranges::none_of(
        unchecked, [&](const Event& now) { return now.finding.detail == earlier.finding.detail; });
  });
}

void Campaign::absorb_summary(const WorkerRun& slice, double elapsed) {
  OperatorSummary before = std::exchange(run_.summary, slice.summary);
  OperatorSummary& total = run_.summary;
  total.cases += before.cases;
  total.accepted += before.accepted;
  total.edges_covered = std::max(total.edges_covered, before.edges_covered);
  if (!before.example.empty()) total.example = before.example;
  for (std::size_t i = 0; i < std::min(total.constraints.size(), before.constraints.size()); ++i) {
    total.constraints[i].met += before.constraints[i].met;
    total.constraints[i].broken += before.constraints[i].broken;
  }
  for (std::string& remark : before.remarks) {
    if (std::ranges::count(total.remarks, remark) == 0) total.remarks.push_back(std::move(remark));
  }
  total.fuzz_progress = std::move(before.fuzz_progress);
  total.fuzz_progress.push_back({elapsed, total.cases, total.edges_covered});
}

void Campaign::add_coverage_events() {
  if (coverage_.empty()) return;
  std::array<Event, 2> events{{{.kind = Event::Kind::coverage}, {.kind = Event::Kind::coverage, .index = 1}}};
  for (const auto& [edge, ran] : coverage_) events[ran ? 0 : 1].stack.push_back(edge);
  run_.events.insert(run_.events.end(), events.begin(), events.end());
}

/// A full disk must not end the run: its findings can still be printed.
void Campaign::store(const CorpusFile& file, const Lines& added, const Lines& removed) {
  try {
    file.change(added, removed);
  } catch (const Error& error) {
    if (!std::exchange(write_failed_, true)) problems_.insert(error.what());
  }
}

WorkerRun Campaign::finish() {
  if (!plugin_) return run_;
  if (unchecked_) run_.events.insert(run_.events.end(), unchecked_->begin(), unchecked_->end());
  add_coverage_events();
  finish_run(workspace_, op_, *plugin_, run_);
  if (!fuzzed_ && !run_.failure && system::interrupted()) {
    run_.summary.remarks.emplace_back("not fuzzed to the end of a slice: the run was interrupted");
  } else if (!fuzzed_ && !run_.failure) {
    run_.failure = finding_about(workspace_, op_, Law::checked, std::string(kNotFuzzed),
                                 "was not fuzzed: the budget ran out first");
  }

  Lines best;
  for (const Finding& finding : merge_findings(run_.events)) {
    if (is_worth_saving(finding)) best.insert(to_line(finding));
  }
  store(corpus_.findings, best, replayed_ ? judged_ : Lines());
  for (const std::string& problem : problems_)
    run_.events.push_back({.kind = Event::Kind::unreadable, .text = problem});
  run_.complete = fuzzed_;
  return std::move(run_);
}

}  // namespace infercheck::runner
