#include "tool/gate/gated_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>

#include "core/crash.h"
#include "core/list.h"
#include "core/text/escape.h"
#include "tool/compile/sources.h"
#include "tool/gate/allowances.h"
#include "tool/gate/base_revision.h"
#include "tool/gate/baseline_file.h"
#include "tool/gate/extent.h"
#include "tool/gate/matching.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/tree/file_index.h"
#include "tool/tree/paths.h"

// One run of `check` or `fuzz`, from choosing the operators to giving each finding its status. A finding is
// new unless the baseline knows it, infercheck.toml allows it, or the base revision has it too.
// GatedSearch::run has the steps in order.
namespace infercheck::gate {
namespace {

using Operators = std::vector<const tree::Operator*>;

/// Any file may be one that some shard's operators are built from.
std::string digest_sources(const Workspace& workspace, unsigned jobs) {
  const tree::Tree& tree = workspace.tree();
  std::vector<fs::path> folders = workspace.options().build.include_dirs;
  for (const std::string& folder : workspace.config().include_paths) folders.push_back(tree.root / folder);
  folders.push_back(tree.root);
  std::string text;
  for (const fs::path& given : folders) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(given));
    const tree::Files files = tree.index->under(folder.native());
    std::vector<std::string> digests(files.size());
    system::parallel_for(files.size(), jobs, [&](std::size_t i) {
      // A cache may lie in the tree, with other revisions in it.
      if (!tree::is_within(files[i], fs::absolute(workspace.cache_dir()).lexically_normal().native()))
        digests[i] = files[i].substr(folder.native().size()) + compile::current_digest(files[i]);
    });
    for (const std::string& digest : digests) text += digest;
  }
  return system::digest(text);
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
    choose_operators();
    if (!gating_.changed_since.empty()) base_.emplace(workspace_, *changes_, affected_, stored_);
    // A small change leaves a processor free to compare while another searches.
    const unsigned lanes = options_.jobs == 0 ? system::processor_count() : options_.jobs;
    std::future<std::vector<Regressions>> regressions =
        std::async(base_ && operators_.size() < lanes ? std::launch::async : std::launch::deferred,
                   [this] { return compare_with_base(); });
    const std::vector<runner::Request> requests = make_requests();
    results_ = runner::search_operators(workspace_, requests, stored_.by_operator, options_, searcher);
    if (gating_.thorough) report_unused_allowances(workspace_, results_);
    for (std::size_t i = 0; i < requests.size(); ++i) match_entries(*operators_[i], results_[i]);
    apply_allowances(workspace_, results_);
    if (base_ && !system::interrupted()) {
      base_->mark_old_findings(operators_, results_, gating_.baseline, options_, gating_.cases);
      add_regressions(regressions.get());
      apply_allowances(workspace_, results_);
    }
    // `merge` may put a shard's findings into a baseline, and cannot run anything.
    if ((gating_.update_baseline || gating_.shard) && !system::interrupted()) delimit_all();
    for (runner::OperatorResult& result : results_)
      std::erase_if(result.findings, [&](const Finding& finding) { return !is_wanted(finding); });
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

  void choose_operators() {
    affected_ = changes_ ? changes_->affected(workspace_, stored_, gating_.baseline, options_.jobs)
                         : workspace_.selected();
    if (gating_.shard) run_.result.shard = label_shard(*gating_.shard, describe_plan());
    std::ranges::copy_if(affected_, std::back_inserter(operators_),
                         [&](const tree::Operator* op) { return is_ours(op->name); });
  }

  bool is_ours(const std::string& op) const { return !gating_.shard || is_in_shard(op, *gating_.shard); }

  /// Equal for the shards of one run, wherever each has its checkout.
  std::string describe_plan() const {
    constexpr std::size_t kDigits = 8;
    std::string plan =
        fmt::format("{} {}\n{}", gating_.cases.value_or(0), changes_ ? changes_->base_commit() : "",
                    gating_.update_baseline ? "" : to_text(baseline_));
    if (workspace_.options().ignores_tests) plan += "no tests\n";
    for (const Law law : gating_.laws) plan.append(name_of(law)).append("\n");
    for (const std::string& macro : workspace_.options().build.macros) plan += macro + "\n";
    if (fs::exists(root_ / config::kConfigName)) plan += system::read_bytes(root_ / config::kConfigName);
    for (const tree::Operator* op : affected_)
      plan += op->name + workspace_.relative(op->source) + op->proto_text;
    return system::digest(plan + digest_sources(workspace_, options_.jobs)).substr(0, kDigits);
  }

  /// Each has an operator's entries, and then their passes.
  std::vector<runner::Request> make_requests() {
    std::vector<runner::Request> requests;
    for (const tree::Operator* op : operators_) {
      std::vector<const Finding*>& entries = placement_.by_operator[op];
      std::erase_if(entries, [&](const Finding* entry) { return !is_wanted(*entry); });
      requests.push_back({op, entries});
      for (const Finding* entry : entries) {
        for (Finding& pass : passes_of(*entry))
          requests.back().earlier.push_back(&passes_.emplace_back(std::move(pass)));
      }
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
    if (is_of_tiling(entry) && result.summary.tiling.state != TilingSummary::State::tiled &&
        (!workspace_.options().tiling || std::ranges::any_of(result.findings, is_of_tiling)))
      return false;
    // It shows only now and then, for as long as some call strays.
    const auto strays = [](const Finding& it) { return crash::is_stray_access(it.cause.subject); };
    if (entry.cause.aspect == Aspect::died_between_calls && std::ranges::any_of(result.findings, strays))
      return false;
    if (entry.cause.aspect == Aspect::failed_test || entry.cause.aspect == Aspect::test_not_run)
      return result.complete && result.problems.empty() && !workspace_.options().ignores_tests;
    if (entry.cause.law == Law::allowance) return gating_.thorough && can_judge_allowances(result);
    if (entry.cause.law == Law::expectation && (!result.problems.empty() || !would_read(entry.file)))
      return false;
    return result.complete;
  }

  void match_entries(const tree::Operator& op, runner::OperatorResult& result) {
    if (result.summary.op.empty()) return;
    const std::vector<const Finding*>& entries = placement_.by_operator[&op];
    // Where every case is refused, every witness passes.
    const bool accepts_nothing =
        std::ranges::count(result.findings, Cause{Law::checked, Aspect::nothing_accepted}, &Finding::cause) >
        0;
    std::vector<Retrial> retrials;
    std::size_t next_pass = entries.size();
    for (const Finding* entry : entries) {
      Replay& replay = result.replays[retrials.size()];
      if (accepts_nothing && replay && replay->empty()) replay.reset();
      retrials.push_back({entry, replay, was_looked_for(*entry, result)});
      for (std::size_t count = 0; count < entry->passes.size(); ++count)
        append(retrials.back().spread, result.replays[next_pass++].value_or(std::vector<Finding>()));
    }
    for (const Finding* entry :
         match_baseline(result.summary.source, retrials, result.findings, amendment_)) {
      if (!result.complete || !has_replay(*entry)) continue;
      run_.notes.push_back(fmt::format("baseline entry {} is kept, but its witness cannot be run: {}",
                                       entry->id, entry->witness));
    }
  }

  std::vector<Regressions> compare_with_base() {
    std::vector<Regressions> found(operators_.size());
    system::parallel_for(found.size(), options_.jobs, [&](std::size_t i) {
      if (!system::interrupted())
        found[i] = base_->compare(*operators_[i], stored_, options_.seed, gating_.cases);
    });
    return found;
  }

  void add_regressions(std::vector<Regressions> found) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      runner::OperatorResult& result = results_[i];
      // Otherwise the search has said what is wrong.
      if (result.complete) append(result.findings, std::move(found[i].changes));
      for (Finding& shown : found[i].spread)
        mark_as_spread(std::move(shown), "this case keeps the law on the base revision", result.findings);
      append(result.summary.remarks, found[i].remarks);
      append(result.problems, found[i].problems);
    }
    for (Finding& finding : base_->find_unregistered()) {
      ++unregistered_;
      if (is_ours(finding.op)) results_.push_back({{finding.op, finding.source}, {finding}});
    }
  }

  void delimit_all() {
    std::map<std::pair<std::string, std::string>, std::vector<Finding*>> kept;
    if (gating_.update_baseline) {
      for (Finding* entry : amendment_.successors()) kept[{entry->source, entry->op}].push_back(entry);
    }
    for (const tree::Operator* op : operators_) stored_.by_operator[op];
    system::parallel_for(operators_.size(), options_.jobs, [&](std::size_t i) {
      const auto entries = kept.find({escape_controls(results_[i].summary.source), operators_[i]->name});
      if (!results_[i].complete || system::interrupted()) return;
      delimit_faults(workspace_, *operators_[i], stored_.by_operator.at(operators_[i]),
                     entries == kept.end() ? std::vector<Finding*>() : entries->second,
                     gating_.update_baseline, results_[i]);
    });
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

  void assemble() {
    RunResult& result = run_.result;
    result.root = workspace_.root_from_here();
    result.seed = options_.seed;
    result.problems = find_unused_files(workspace_, stored_);
    if (changes_) {
      const std::size_t count = affected_.size() + unregistered_;
      run_.notes.insert(run_.notes.begin(),
                        count == 0 ? "the change touches no operator, so there is nothing to check"
                                   : fmt::format("the change touches {} of {} operators", count,
                                                 workspace_.selected().size() + unregistered_));
    }
    for (runner::OperatorResult& op : results_) {
      if (op.summary.op.empty()) continue;
      result.operators.push_back(std::move(op.summary));
      std::ranges::move(op.findings, std::back_inserter(result.findings));
      append(result.problems, op.problems);
    }
    std::ranges::copy_if(workspace_.tree().unchecked, std::back_inserter(result.unchecked),
                         [&](const Unchecked& it) {
                           return is_chosen(workspace_.options().ops, it.name) && is_ours(it.name) &&
                                  (!changes_ || changes_->touches(root_ / it.file));
                         });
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
  /// Those of all shards, and of this one.
  Operators affected_;
  Operators operators_;
  std::size_t unregistered_ = 0;
  std::optional<BaseRevision> base_;
  std::deque<Finding> passes_;
  std::vector<runner::OperatorResult> results_;
  Amendment amendment_;
  GatedRun run_;
};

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
