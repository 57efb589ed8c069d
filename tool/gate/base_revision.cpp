#include "tool/gate/base_revision.h"

#include <algorithm>

#include "core/error.h"
#include "tool/gate/matching.h"
#include "tool/runner/causes.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::gate {
namespace {

/// Where the base revision may have the affected operators, and any that the change took away. Searching all
/// of it would double the time of a small pull request.
std::vector<fs::path> paths_on_base(const Workspace& workspace, const ChangeSet& changes,
                                    const std::vector<const tree::Operator*>& affected,
                                    const StoredCases& stored) {
  std::set<fs::path> paths;
  for (const tree::Operator* op : affected) {
    paths.insert(changes.former_path(op->source));
    if (!stored.by_operator.contains(op)) continue;
    std::set<std::string_view> case_files;
    for (const CaseLine& line : stored.by_operator.at(op)) case_files.insert(line.file);
    for (const std::string_view file : case_files)
      paths.insert(changes.former_path(workspace.tree().root / file));
  }
  for (const fs::path& file : changes.files()) {
    const bool is_code =
        tree::is_code(file.native()) && !tree::is_in_tests(file.native(), workspace.tree().root.native());
    if (!is_code && !tree::holds_cases(file.native()) && !fs::is_directory(file)) continue;
    const fs::path former = changes.past().locate(file);
    if (!fs::exists(former)) continue;
    if (!tree::is_header(file.native())) {
      if (workspace.covers(file)) paths.insert(former);
    } else if (tree::mentions_registration(system::read_text(former))) {
      // Its macros may have registered operators anywhere.
      return changes.past().options().search.paths;
    }
  }
  std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
  return {paths.begin(), paths.end()};
}

void mark_intended(const std::vector<CaseLine>& lines, const std::vector<protocol::Replayed>& intents,
                   Finding& change) {
  for (const protocol::Replayed& intent : intents) {
    if (std::ranges::none_of(intent.findings,
                             [&](const TracedFinding& it) { return same_cause(it.finding, change); }))
      continue;
    change.status = FindingStatus::intended;
    change.reason = lines.at(intent.index).file + ":" + std::to_string(lines[intent.index].line);
    change.if_intended.clear();
    return;
  }
}

/// One line of a case file would accept them all, so one finding will do.
void fold_equal_witnesses(std::vector<Finding>& changes) {
  std::ranges::sort(changes, {}, [](const Finding& it) {
    return std::tuple(-static_cast<int>(it.severity), std::tie(it.file, it.line, it.id));
  });
  std::set<std::pair<std::string, FindingStatus>> seen;
  std::erase_if(changes, [&](const Finding& it) {
    return !it.witness.empty() && !seen.emplace(it.witness, it.status).second;
  });
}

}  // namespace

BaseRevision::BaseRevision(Workspace& workspace, const ChangeSet& changes,
                           const std::vector<const tree::Operator*>& affected, const StoredCases& stored)
    : workspace_(workspace), changes_(changes) {
  std::vector<fs::path> paths = paths_on_base(workspace, changes, affected, stored);
  if (paths.empty()) return;
  WorkspaceOptions options = changes.past().options();
  options.search.paths = std::move(paths);
  options.ops.clear();
  base_ = std::make_unique<Workspace>(std::move(options));
  stored_ = read_tree_cases(*base_);
  for (const auto& [before, after] : compare::pair_operators(base_.get(), &workspace, {})) {
    if (after != nullptr) {
      predecessors_[after] = before;
    } else if (is_chosen(workspace.options().ops, before->name)) {
      gone_.push_back(before);
    }
  }
}

const tree::Operator* BaseRevision::predecessor(const tree::Operator& op) const {
  return predecessors_.contains(&op) ? predecessors_.at(&op) : nullptr;
}

Regressions BaseRevision::compare(const tree::Operator& op, const StoredCases& stored, std::uint64_t seed,
                                  std::optional<std::uint64_t> cases) {
  const compare::Counterparts pair{predecessor(op), &op};
  if (pair.before == nullptr) return {};
  Regressions result = compare_stage(pair, false, stored, seed, cases);
  if (!runner::tiles(*base_, *pair.before)) return result;
  Regressions tiling = compare_stage(pair, true, stored, seed, cases);
  append(result.changes, std::move(tiling.changes));
  append(result.spread, std::move(tiling.spread));
  append(result.remarks, std::move(tiling.remarks));
  append(result.problems, std::move(tiling.problems));
  return result;
}

Regressions BaseRevision::compare_stage(const compare::Counterparts& pair, bool tiles,
                                        const StoredCases& stored, std::uint64_t seed,
                                        std::optional<std::uint64_t> cases) {
  const tree::Operator& op = *pair.after;
  const std::uint64_t cost = tiles ? runner::kTilingCost : 1;
  compare::PairRun compared = compare::run_pair(*base_, workspace_, pair,
                                                {.task = protocol::Task::regress,
                                                 .tiles = tiles,
                                                 .cases = compare::cases_of_both(stored_, stored, pair),
                                                 .seed = seed,
                                                 .budget = cases.value_or(2 * kDefaultBudget / cost),
                                                 .most_cases = cases.value_or(kDefaultMostCases / cost)});
  runner::WorkerRun& run = compared.run;
  runner::blame_machine(run);
  Regressions result{.remarks = run.summary.remarks, .problems = run.problems};
  if (compared.old_failure) {
    result.remarks.push_back("not compared with the base revision, where it " +
                             compared.old_failure->message);
  } else if (tiles && (run.failure || !compared.new_omissions.empty())) {
    // Alone, tiling that lacks something is a warning. But it lacked nothing before.
    Finding finding = compare::to_finding({.op = op.name,
                                           .source = run.summary.source,
                                           .kind = DifferenceKind::removed,
                                           .file = run.summary.source,
                                           .line = op.line},
                                          Severity::error);
    finding.cause.subject.insert(0, kOfTiling);
    finding.message = "is tiled on the base revision, but now: " +
                      (run.failure ? run.failure->message : compared.new_omissions[0]);
    result.changes.push_back(std::move(finding));
  } else if (run.failure) {
    result.changes.push_back(*run.failure);
  }
  for (Finding& finding : runner::merge_findings(std::move(run.findings))) {
    if (finding.cause.law == Law::unchanged) mark_intended(compared.cases, run.replays, finding);
    (finding.cause.law == Law::unchanged ? result.changes : result.spread).push_back(std::move(finding));
  }
  for (const TracedDifference& found : run.differences) {
    const bool is_signature = found.difference.kind == DifferenceKind::signature;
    Finding finding = compare::to_finding(found.difference, is_signature ? Severity::note : Severity::error);
    if (!is_signature) finding.message += ": the base revision registers one";
    result.changes.push_back(std::move(finding));
  }
  for (Finding& finding : result.changes)
    apply_severities(workspace_.config().severities_of(op.name), finding);
  fold_equal_witnesses(result.changes);
  return result;
}

void BaseRevision::mark_old_findings(const std::vector<const tree::Operator*>& operators,
                                     std::vector<runner::OperatorResult>& results, const fs::path& baseline,
                                     const runner::SearchOptions& options,
                                     std::optional<std::uint64_t> cases) {
  if (!base_) return;
  const Baseline dropped = changes_.dropped_entries(baseline);
  const auto was_excused = [&](const Finding& finding) {
    Finding then{.cause = finding.cause};
    Finding now = then;
    apply_severities(base_->config().severities_of(finding.op), then);
    apply_severities(workspace_.config().severities_of(finding.op), now);
    const bool has_new_severity = then.severity != now.severity && then.severity < finding.severity;
    return has_new_severity ||
           find_allowance(base_->config().of(finding.op).allowances, finding.cause) != nullptr ||
           std::ranges::any_of(dropped, [&](const Finding& entry) { return entry.id == finding.id; });
  };
  // The findings that are still in question, for each request.
  std::vector<std::vector<Finding*>> open;
  std::vector<runner::OperatorResult*> owners;
  std::vector<const tree::Operator*> formers;
  for (std::size_t i = 0; i < operators.size(); ++i) {
    if (predecessor(*operators[i]) == nullptr) continue;
    formers.push_back(predecessor(*operators[i]));
    owners.push_back(&results[i]);
    open.emplace_back();
    for (Finding& finding : results[i].findings) {
      if (finding.status == FindingStatus::fresh && finding.cause.law != Law::allowance &&
          !was_excused(finding))
        open.back().push_back(&finding);
    }
  }
  // Most are settled by their witnesses alone.
  for (const bool searches : {false, true}) {
    std::vector<runner::Request> requests;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (open[i].empty()) continue;
      requests.push_back({formers[i], {open[i].begin(), open[i].end()}});
      places.push_back(i);
    }
    runner::SearchOptions how = options;
    how.uses_tests = searches;
    const std::vector<runner::OperatorResult> on_base = runner::search_operators(
        *base_, requests, stored_.by_operator, how, runner::check_searcher(searches ? cases : 0));
    for (std::size_t i = 0; i < on_base.size(); ++i) {
      const runner::OperatorResult& then = on_base[i];
      // Its problems are the machine's if it has neither a result nor a failure.
      if (!then.complete && then.findings.empty()) append(owners[places[i]]->problems, then.problems);
      std::vector<Finding*> unsettled;
      for (std::size_t index = 0; index < then.replays.size(); ++index) {
        Finding& finding = *open[places[i]][index];
        if (is_old(finding, then.replays[index], then.findings)) {
          finding.status = FindingStatus::old;
        } else {
          unsettled.push_back(&finding);
        }
      }
      open[places[i]] = std::move(unsettled);
    }
  }
}

std::vector<Finding> BaseRevision::find_unregistered() const {
  if (gone_.empty()) return {};
  const fs::path& root = workspace_.tree().root;
  const auto here = [&](const fs::path& former) {
    return (root / base_->relative(former)).lexically_normal();
  };
  std::vector<fs::path> protos;
  for (const tree::Operator* op : gone_) {
    if (!op->proto_file.empty()) protos.push_back(here(op->proto_file));
  }
  const std::optional<tree::Tree> whole = workspace_.whole_tree(protos);
  if (!whole)
    throw Error("part of the tree cannot be read, so it is unknown what became of " + gone_[0]->name);
  std::vector<Finding> findings;
  for (const tree::Operator* op : gone_) {
    // It may have moved, be excluded now, or have shared its declaration with a namesake.
    const auto is_orphan = [&](const tree::Declaration& declaration) {
      const auto was_it = [&](const fs::path& file) { return here(file) == declaration.file; };
      const auto uses_it = [&](const tree::Operator& other) {
        return other.name == op->name && other.has_part_in(declaration.file) &&
               (!other.is_only_tiled || op->is_only_tiled);
      };
      const bool has_namesake = std::ranges::contains(whole->operators, op->name, &tree::Operator::name);
      return declaration.op == op->name && std::ranges::none_of(whole->operators, uses_it) &&
             (was_it(op->source) || was_it(op->proto_file) || std::ranges::any_of(op->definitions, was_it) ||
              (!has_namesake && changes_.touches(declaration.file)));
    };
    const auto declaration = std::ranges::find_if(whole->declarations, is_orphan);
    if (declaration == whole->declarations.end()) continue;
    Finding finding = compare::to_finding({.op = op->name,
                                           .source = base_->relative(op->source),
                                           .kind = DifferenceKind::removed,
                                           .file = workspace_.relative(declaration->file),
                                           .line = declaration->line},
                                          Severity::error);
    finding.message = op->name + " is still declared, but the " +
                      (op->has_shape_function ? "shape"
                       : op->is_only_tiled    ? "tiling"
                                              : "infer") +
                      " function that " + finding.source +
                      " has on the base revision is no longer registered";
    apply_severities(workspace_.config().severities_of(op->name), finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace infercheck::gate
