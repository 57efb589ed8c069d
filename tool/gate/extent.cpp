#include "tool/gate/extent.h"

#include <algorithm>

#include "core/text/witness.h"

namespace infercheck::gate {
namespace {

/// Returns what the witnesses show.
std::vector<Finding> find_passes(Workspace& workspace, const tree::Operator& op,
                                 const std::vector<CaseLine>& cases, std::vector<Finding*> findings,
                                 bool tiles, runner::OperatorResult& result) {
  std::erase_if(findings, [&](const Finding* finding) {
    return !has_replay(*finding) || is_of_tiling(*finding) != tiles;
  });
  if (findings.empty()) return {};
  // The next update then runs the very same job, which matters if the function damages memory.
  std::ranges::sort(findings, {},
                    [](const Finding* it) { return std::tie(it->witness, it->twin, it->cause); });
  protocol::Job job{.task = protocol::Task::delimit, .tiles = tiles, .cases = cases};
  if (!tiles) std::erase_if(job.cases, [](const CaseLine& line) { return asks_for_tiling(line.text); });
  workspace.configure(op, job);
  for (const Finding* finding : findings) job.witnesses.push_back(witness_of(*finding));
  runner::WorkerRun run = runner::run_job(workspace, op, std::move(job));
  run.problems.clear();
  runner::blame_machine(run);
  append(result.problems, run.problems);
  for (protocol::Passes& passes : run.passes) {
    // A note gates nothing, so there is nothing that it could hide.
    if (findings.at(passes.index)->severity != Severity::note)
      findings[passes.index]->passes = std::move(passes.lines);
  }
  std::vector<Finding> shown;
  for (protocol::Replayed& replayed : run.replays) {
    for (TracedFinding& found : replayed.findings) shown.push_back(std::move(found.finding));
  }
  return shown;
}

}  // namespace

std::vector<Finding> passes_of(const Finding& entry) {
  std::vector<Finding> passes;
  for (const std::string& line : entry.passes) {
    const Witness pass = parse_witness(line);
    passes.push_back({.cause = entry.cause, .witness = pass.call, .twin = pass.twin});
  }
  return passes;
}

bool is_unlisted(const Finding& finding) {
  return finding.cause.law != Law::unchanged &&
         (finding.status == FindingStatus::fresh || finding.status == FindingStatus::old);
}

void delimit_faults(Workspace& workspace, const tree::Operator& op, const std::vector<CaseLine>& cases,
                    const std::vector<Finding*>& entries, bool settle, runner::OperatorResult& result) {
  std::vector<Finding>& findings = result.findings;
  for (std::size_t count = SIZE_MAX; std::exchange(count, findings.size()) != findings.size();) {
    std::vector<Finding*> listed = entries;
    for (Finding& finding : findings) {
      if (is_unlisted(finding)) listed.push_back(&finding);
    }
    std::vector<Finding> all_shown = find_passes(workspace, op, cases, listed, false, result);
    if (runner::tiles(workspace, op))
      append(all_shown, find_passes(workspace, op, cases, listed, true, result));
    for (Finding& shown : all_shown) {
      const auto holder = std::ranges::find_if(findings, [&](const Finding& it) {
        return it.status != FindingStatus::fixed && (same_cause(it, shown) || it.id == shown.id);
      });
      if (!settle) continue;
      if (holder == findings.end()) {
        if (find_allowance(workspace.config().of(op.name).allowances, shown.cause) == nullptr)
          findings.push_back(std::move(shown));
      } else if (is_unlisted(*holder)) {
        holder->severity = std::max(holder->severity, shown.severity);
      }
    }
  }
}

}  // namespace infercheck::gate
