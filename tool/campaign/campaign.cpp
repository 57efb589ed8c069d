#include "tool/campaign/campaign.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "tool/runner/causes.h"
#include "tool/system/process.h"

namespace infercheck::campaign {
namespace {

/// The rest follow from the tree itself, and every run finds them again.
bool is_worth_saving(const Finding& finding) {
  return !finding.witness.empty() && info(finding.cause.law).needs != Needs::tree;
}

std::string line_of(const Finding& finding) { return to_line(witness_of(finding), "\t"); }

/// Cases for the search that opens a slice. A first slice with time enough searches as far as `check` does.
std::uint64_t warm_up_budget(const Slice& slice, bool is_first) {
  constexpr double kLeast = 2'000;
  constexpr double kMost = kDefaultBudget;
  return static_cast<std::uint64_t>(is_first ? std::clamp(slice.seconds * kMost, kLeast, kMost) : kLeast);
}

}  // namespace

Campaign::Campaign(Workspace& workspace, const runner::Assignment& assignment, const fs::path& corpus)
    : workspace_(workspace),
      op_(*assignment.op),
      job_(assignment.job),
      corpus_(workspace, op_, corpus),
      seeds_(corpus_.seeds.read()),
      resumed_(!seeds_.empty()) {
  job_.task = protocol::Task::fuzz;
  for (const std::string& line : corpus_.findings.read()) {
    Witness witness = parse_witness(line);
    if (!witness.law) continue;
    job_.witnesses.push_back(std::move(witness));
    saved_lines_.push_back(line);
  }
}

bool Campaign::build() {
  run_ = runner::empty_run(workspace_, op_);
  // Optimised code mixes the lines that ran with those that did not.
  plugin_ = runner::build_plugin(
      workspace_, op_, job_.coverage ? compile::Flavour::check : compile::Flavour::fuzz, run_, job_.tiles);
  if (plugin_) runner::aim_job(op_, *plugin_, job_);
  return plugin_.has_value();
}

protocol::Job Campaign::job_for(const Slice& slice) {
  const std::scoped_lock lock(mutex_);
  protocol::Job job = job_;
  if (has_replayed_) job.witnesses.clear();
  // Of the cases that reach one edge, the first is kept.
  job.seeds.assign(seeds_.begin(), seeds_.end());
  std::ranges::sort(job.seeds, {}, [](std::string_view seed) { return std::pair(seed.size(), seed); });
  job.seed = slice.seed;
  job.seconds = slice.seconds;
  job.most_seconds = slice.most_seconds;
  job.budget = job.most_cases = warm_up_budget(slice, !fuzzed_) / (job.tiles ? runner::kTilingCost : 1);
  return job;
}

Campaign::Standing Campaign::fuzz(const Slice& slice, const std::function<double()>& elapsed) {
  const protocol::Job job = job_for(slice);
  bool found = false;
  runner::WorkerRun run = runner::run_worker(workspace_, op_, job, [&](const TracedFinding& traced) {
    if (traced.finding.cause.law == Law::checked) return;
    const std::scoped_lock lock(mutex_);
    const std::size_t causes = best_.size();
    save_if_better(traced);
    found |= best_.size() > causes;
  });

  const std::scoped_lock lock(mutex_);
  const std::uint64_t edges_before = run_.summary.edges_covered;
  if (!has_replayed_) take_replays(run);
  take_seeds(run);
  if (run.complete) take_gaps(run);
  fuzzed_ |= run.complete;
  for (const auto& [address, ran] : run.blocks) run_.blocks[address] |= ran;
  if (run_.problems.size() < runner::kMostFaultyCases)
    std::ranges::move(run.problems, std::back_inserter(run_.problems));
  if (run.failure) run_.failure = run.failure;
  if (!run.summary.signature.empty()) take_summary(run, elapsed());
  return {.fuzzed = fuzzed_,
          .broken = run_.failure.has_value(),
          .grew = found || run_.summary.edges_covered > edges_before,
          .edges_left = run_.summary.edges - run_.summary.edges_covered};
}

/// Every slice finds the same causes again, so only a better witness is kept.
void Campaign::save_if_better(const TracedFinding& found) {
  const Finding& finding = found.finding;
  const auto [best, is_new] = best_.try_emplace({finding.cause, found.stack});
  // Stored cases on different lines can have one cause.
  if (!is_new && !is_better_witness(found, run_.findings[best->second]) &&
      finding.cause.law != Law::expectation)
    return;
  best->second = run_.findings.size();
  run_.findings.push_back(found);
  if (is_worth_saving(finding) && replaceable_lines_.insert(line_of(finding)).second)
    store(corpus_.findings, {line_of(finding)});
}

void Campaign::take_replays(const runner::WorkerRun& slice) {
  const std::size_t callers = job_.witnesses.size() - saved_lines_.size();
  run_.replays.clear();
  Lines fixed;
  for (const protocol::Replayed& replayed : slice.replays) {
    if (replayed.index < callers) {
      run_.replays.push_back(replayed);
      continue;
    }
    replaceable_lines_.insert(saved_lines_[replayed.index - callers]);
    for (const TracedFinding& found : replayed.findings) save_if_better(found);
    const Witness& witness = job_.witnesses[replayed.index];
    if (replayed.findings.empty()) fixed.insert(witness.twin.empty() ? witness.call : witness.twin);
  }
  // What once showed a fault is a good place to start.
  seeds_.insert(fixed.begin(), fixed.end());
  store(corpus_.seeds, fixed);
  has_replayed_ = slice.complete;
}

void Campaign::take_seeds(const runner::WorkerRun& slice) {
  Lines added;
  for (const protocol::Seed& seed : slice.seeds) {
    if (seeds_.insert(seed.text).second) added.insert(seed.text);
  }
  for (const std::string& line : slice.redundant_seeds) seeds_.erase(line);
  store(corpus_.seeds, added, {slice.redundant_seeds.begin(), slice.redundant_seeds.end()});
}

void Campaign::take_gaps(const runner::WorkerRun& slice) {
  if (!gaps_) gaps_ = slice.findings;
  std::erase_if(*gaps_, [&](const TracedFinding& gap) {
    const auto is_same = [&](const TracedFinding& now) { return now.finding.cause == gap.finding.cause; };
    return gap.finding.cause.law != Law::checked || std::ranges::none_of(slice.findings, is_same);
  });
}

void Campaign::take_summary(const runner::WorkerRun& slice, double elapsed) {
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
    if (!std::ranges::contains(total.remarks, remark)) total.remarks.push_back(std::move(remark));
  }
  total.fuzz_progress = std::move(before.fuzz_progress);
  total.fuzz_progress.push_back({elapsed, total.cases, total.edges_covered});
}

/// A full disk must not end the run: its findings can still be printed.
void Campaign::store(const CorpusFile& file, const Lines& added, const Lines& removed) {
  try {
    file.change(added, removed);
  } catch (const Error& error) {
    if (!std::exchange(write_failed_, true)) run_.problems.emplace_back(error.what());
  }
}

runner::WorkerRun Campaign::finish() {
  if (!plugin_) return run_;
  if (gaps_) run_.findings.insert(run_.findings.end(), gaps_->begin(), gaps_->end());
  runner::finish_run(workspace_, op_, *plugin_, run_);
  if (!fuzzed_ && !run_.failure && system::interrupted()) {
    run_.summary.remarks.emplace_back("not fuzzed to the end of a slice: the run was interrupted");
  } else if (!fuzzed_ && !run_.failure) {
    run_.failure = runner::finding_about(workspace_, op_, Aspect::not_fuzzed,
                                         "was not fuzzed: the budget ran out first");
  }

  Lines best;
  for (const Finding& finding : runner::merge_findings(run_.findings)) {
    if (is_worth_saving(finding)) best.insert(line_of(finding));
  }
  store(corpus_.findings, best, has_replayed_ ? replaceable_lines_ : Lines());
  run_.complete = fuzzed_;
  return std::move(run_);
}

}  // namespace infercheck::campaign
