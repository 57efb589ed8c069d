#include "tool/gate/gated_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/list.h"
#include "tool/gate/allowances.h"
#include "tool/gate/base_revision.h"
#include "tool/gate/baseline_file.h"
#include "tool/gate/matching.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/tree/paths.h"

// One run of `check` or `fuzz`, from choosing the operators to giving each finding its status. A finding is
// new unless the baseline knows it, infercheck.toml allows it, or the base revision has it too.
// GatedSearch::run has the steps in order.
namespace infercheck::gate {
namespace {

using Operators = std::vector<const tree::Operator*>;

/// Deals the names out to the shards in turn. Operators of one name stay together, because they share their
/// allowances.
Operators share_of(const Shard& shard, Operators operators) {
  std::map<std::string, std::size_t> turns;
  for (const tree::Operator* op : operators) turns.emplace(op->name, turns.size());
  std::erase_if(operators, [&](const tree::Operator* op) {
    return turns.at(op->name) % shard.count != shard.index - 1;
  });
  return operators;
}

class GatedSearch {
 public:
  GatedSearch(Workspace& workspace, const GateOptions& gating, const runner::SearchOptions& options)
      : workspace_(workspace), gating_(gating), options_(options), root_(workspace.tree().root) {
    if (!gating.baseline.empty()) baseline_ = read_baseline(gating.baseline, gating.update_baseline);
    if (!gating.changed_since.empty()) changes_ = ChangeSet::since(workspace, gating.changed_since);
    if (!gating.changed_files.empty()) changes_ = ChangeSet::listed_in(workspace, gating.changed_files);
    placement_ = place_entries(workspace, baseline_);
    stored_ = read_tree_cases(workspace);
  }

  GatedRun run(const runner::Searcher& searcher) {
    const std::vector<runner::Request> requests = make_requests(choose_operators());
    results_ =
        runner::search_operators(workspace_, requests, std::move(stored_.by_operator), options_, searcher);
    if (gating_.thorough) report_unused_allowances(workspace_, results_);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      std::erase_if(results_[i].findings, [&](const Finding& finding) { return !is_wanted(finding); });
      match_entries(requests[i], results_[i]);
    }
    apply_allowances(workspace_, results_);
    if (!gating_.changed_since.empty() && !system::interrupted()) compare_with_base();
    handle_gone_entries();
    assemble();
    if (gating_.update_baseline && system::interrupted()) {
      run_.notes.push_back(gating_.baseline.string() + " is left as it was");
    } else if (gating_.update_baseline) {
      update_baseline(gating_.baseline, std::move(amendment_), run_);
    }
    return std::move(run_);
  }

 private:
  bool is_wanted(const Finding& finding) const {
    return gating_.laws.empty() || finding.cause.law == Law::checked ||
           gating_.laws.contains(finding.cause.law);
  }

  Operators choose_operators() {
    Operators operators = workspace_.selected();
    if (changes_) {
      operators = changes_->affected(workspace_, operators, stored_, options_.jobs);
      run_.notes.push_back(operators.empty() ? "the change touches no operator, so there is nothing to check"
                                             : fmt::format("the change touches {} of {} operators",
                                                           operators.size(), workspace_.selected().size()));
    }
    if (!gating_.shard) return operators;
    run_.result.shard = label_shard(*gating_.shard, describe_plan(operators));
    return share_of(*gating_.shard, operators);
  }

  /// Equal for the shards of one run, wherever each has its checkout.
  std::string describe_plan(const Operators& operators) const {
    constexpr std::size_t kDigits = 8;
    std::string plan =
        fmt::format("{} {}\n{}", gating_.cases.value_or(0), changes_ ? changes_->base_commit() : "",
                    gating_.update_baseline ? "" : to_text(baseline_));
    for (const Law law : gating_.laws) plan.append(name_of(law)).append("\n");
    for (const std::string& macro : workspace_.options().build.macros) plan += macro + "\n";
    if (fs::exists(root_ / config::kConfigName)) plan += system::read_bytes(root_ / config::kConfigName);
    for (const tree::Operator* op : operators) {
      plan += op->name + workspace_.relative(op->source) + system::digest(system::read_bytes(op->source)) +
              op->proto_text;
    }
    return system::digest(plan).substr(0, kDigits);
  }

  std::vector<runner::Request> make_requests(const Operators& operators) {
    std::vector<runner::Request> requests;
    for (const tree::Operator* op : operators) {
      requests.push_back({op, placement_.by_operator[op]});
      std::erase_if(requests.back().earlier, [&](const Finding* entry) { return !is_wanted(*entry); });
    }
    return requests;
  }

  /// Whether a run reads the case file, or would if it were still there.
  bool would_read(const std::string& case_file) const {
    const fs::path file = (root_ / case_file).lexically_normal();
    const tree::Tree& tree = workspace_.tree();
    return stored_.malformed.empty() &&
           (!fs::exists(file) || std::count(tree.case_files.begin(), tree.case_files.end(), file) != 0 ||
            std::count(tree.case_tables.begin(), tree.case_tables.end(), file) != 0);
  }

  bool was_looked_for(const Finding& entry, const runner::OperatorResult& result) const {
    if (entry.cause.law == Law::allowance) return gating_.thorough && can_judge_allowances(result);
    if (entry.cause.law == Law::expectation && (!result.problems.empty() || !would_read(entry.file)))
      return false;
    return result.complete;
  }

  void match_entries(const runner::Request& request, runner::OperatorResult& result) {
    if (result.summary.op.empty()) return;
    std::vector<Retrial> retrials;
    retrials.reserve(request.earlier.size());
    for (const Finding* entry : request.earlier)
      retrials.push_back({entry, result.replays[retrials.size()], was_looked_for(*entry, result)});
    for (const Finding* entry :
         match_baseline(result.summary.source, retrials, result.findings, amendment_)) {
      if (!result.complete || !has_replay(*entry)) continue;
      run_.notes.push_back(fmt::format("baseline entry {} is kept, but its witness cannot be run: {}",
                                       entry->id, entry->witness));
    }
  }

  void compare_with_base() {
    try {
      mark_old_findings(workspace_, *changes_, results_, options_, runner::check_searcher(gating_.cases));
    } catch (const Error& error) {
      run_.notes.push_back(std::string("no finding counts as old, as the base revision cannot be checked: ") +
                           error.what());
    }
  }

  void handle_gone_entries() {
    const bool is_full = !workspace_.is_partial() && !changes_ && !gating_.shard && gating_.laws.empty();
    if (!is_full || placement_.gone.empty()) return;
    // Seen from the wrong root, every entry would seem to be gone.
    const bool is_for_this_tree =
        tree::is_within(fs::weakly_canonical(fs::absolute(gating_.baseline)).native(), root_.native()) ||
        std::ranges::any_of(baseline_,
                            [&](const Finding& entry) { return fs::exists(root_ / entry.source); });
    std::set<std::pair<std::string, std::string>> operators;
    for (const Finding* entry : placement_.gone) {
      if (is_for_this_tree) amendment_.drop(*entry);
      operators.emplace(entry->source, entry->op);
    }
    const char* fate = !is_for_this_tree ? "its entries are kept, since the baseline may be for another root"
                       : gating_.update_baseline ? "its entries are dropped"
                                                 : "--update-baseline drops its entries";
    for (const auto& [source, op] : operators)
      run_.notes.push_back(
          fmt::format("the baseline's {} ({}) is no longer in the tree: {}", op, source, fate));
  }

  /// A line is at fault only if its operator is nowhere, rather than left out of this run.
  std::vector<CaseProblem> faulty_lines() const {
    std::vector<CaseProblem> problems = stored_.malformed;
    if (stored_.for_unknown_operators.empty() || workspace_.is_partial()) return problems;
    std::set<std::string> elsewhere;
    for (const tree::Operator& op : workspace_.every_operator().value_or(std::vector<tree::Operator>()))
      elsewhere.insert(op.name);
    std::ranges::copy_if(
        stored_.for_unknown_operators, std::back_inserter(problems),
        [&](const CaseProblem& problem) { return !elsewhere.contains(problem.unknown_name); });
    return problems;
  }

  void assemble() {
    RunResult& result = run_.result;
    result.root = workspace_.root_from_here();
    result.seed = options_.seed;
    for (const CaseProblem& problem : faulty_lines()) {
      if (!changes_ || changes_->touches(root_ / problem.file)) result.problems.push_back(problem.text);
    }
    for (runner::OperatorResult& op : results_) {
      if (op.summary.op.empty()) continue;
      result.operators.push_back(std::move(op.summary));
      std::ranges::move(op.findings, std::back_inserter(result.findings));
      append(result.problems, op.problems);
    }
    if (system::interrupted())
      result.problems.emplace_back("interrupted: the report holds only what was found so far");
    put_in_order(result);
  }

  Workspace& workspace_;
  const GateOptions& gating_;
  const runner::SearchOptions& options_;
  const fs::path root_;
  Baseline baseline_;
  Placement placement_;
  std::optional<ChangeSet> changes_;
  StoredCases stored_;
  std::vector<runner::OperatorResult> results_;
  Amendment amendment_;
  GatedRun run_;
};

bool is_unlisted(const Finding& finding) {
  return finding.status == FindingStatus::fresh || finding.status == FindingStatus::old;
}

}  // namespace

GatedRun run_gated(Workspace& workspace, const GateOptions& gating, const runner::SearchOptions& options,
                   const runner::Searcher& searcher) {
  return GatedSearch(workspace, gating, options).run(searcher);
}

void update_baseline(const fs::path& file, Amendment amendment, GatedRun& run) {
  for (const Finding& finding : run.result.findings) {
    if (is_unlisted(finding)) amendment.add(finding);
  }
  try {
    run.notes.push_back(amend_baseline(file, amendment));
  } catch (const Error& error) {
    run.result.problems.emplace_back(error.what());
    return;
  }
  for (Finding& finding : run.result.findings) {
    if (is_unlisted(finding)) finding.status = FindingStatus::known;
  }
}

}  // namespace infercheck::gate
