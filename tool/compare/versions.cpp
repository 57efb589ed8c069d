#include "tool/compare/versions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/list.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/workspace/stored_cases.h"

namespace infercheck::compare {
namespace {

using Operators = std::vector<const tree::Operator*>;

std::ptrdiff_t shared_ending(const std::string& left, const std::string& right) {
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin();
}

void pair_namesakes(Operators before, Operators after, std::vector<Counterparts>& pairs) {
  while (!before.empty() && !after.empty()) {
    Counterparts best{before[0], after[0]};
    for (const tree::Operator* former : before) {
      for (const tree::Operator* latter : after) {
        if (shared_ending(former->source, latter->source) >
            shared_ending(best.before->source, best.after->source))
          best = {former, latter};
      }
    }
    std::erase(before, best.before);
    std::erase(after, best.after);
    pairs.push_back(best);
  }
  for (const tree::Operator* op : before) pairs.push_back({op, nullptr});
  for (const tree::Operator* op : after) pairs.push_back({nullptr, op});
}

/// Those that only one version names come first, as the likeliest to mark a change.
template <typename Word>
std::vector<Word> words_of_both(const std::vector<Word>& left, const std::vector<Word>& right) {
  const std::set<Word> in_left(left.begin(), left.end());
  const std::set<Word> in_right(right.begin(), right.end());
  std::vector<Word> words;
  std::ranges::set_symmetric_difference(in_left, in_right, std::back_inserter(words));
  std::ranges::copy_if(left, std::back_inserter(words),
                       [&](const Word& word) { return in_right.contains(word); });
  return words;
}

/// The best witness of each kind at each line and output, gravest first.
std::vector<Difference> best_differences(std::vector<TracedDifference> found) {
  std::ranges::sort(found, {}, [](const TracedDifference& traced) {
    const Difference& it = traced.difference;
    return std::tuple(it.kind, traced.implausibility, it.witness.size(),
                      std::tie(it.witness, it.output, it.new_answer));
  });
  std::vector<Difference> differences;
  for (const TracedDifference& traced : found) {
    const Difference& next = traced.difference;
    // Without a site in the new version, only what the old one said tells causes apart.
    const auto has_same_cause = [&](const Difference& kept) {
      const bool same_place = kept.file == next.file && kept.line == next.line && kept.output == next.output;
      return kept.kind == next.kind && !next.witness.empty() &&
             (kept.witness == next.witness ||
              (same_place && (!traced.stack.empty() || kept.old_answer == next.old_answer)));
    };
    if (std::ranges::none_of(differences, has_same_cause)) differences.push_back(next);
  }
  return differences;
}

class Comparer {
 public:
  Comparer(Workspace* before, Workspace* after, const DiffOptions& options)
      : before_(before), after_(after), options_(options) {
    if (before == nullptr || after == nullptr) return;
    old_cases_ = read_tree_cases(*before);
    new_cases_ = read_tree_cases(*after);
  }

  DiffResult compare(const Counterparts& pair) const {
    if (pair.before == nullptr) return {.differences = {lone(*after_, *pair.after, DifferenceKind::added)}};
    if (pair.after == nullptr)
      return {.differences = {lone(*before_, *pair.before, DifferenceKind::removed)}};
    const tree::Operator& op = *pair.after;
    runner::WorkerRun old_run;
    runner::WorkerRun run;
    const auto old_plugin = runner::build_plugin(*before_, *pair.before, compile::Flavour::check, old_run);
    std::optional<compile::Plugin> plugin = runner::build_plugin(*after_, op, compile::Flavour::check, run);
    DiffResult result;
    if (old_run.failure) result.problems.push_back(not_compared(*old_run.failure, "the old version "));
    if (run.failure) result.problems.push_back(not_compared(*run.failure, "the new version "));
    if (!old_plugin || !plugin) return result;
    for (const compile::Plugin& version : {*old_plugin, *plugin}) {
      for (const compile::BuildFailure& omission : version.omissions)
        result.problems.push_back(op.name + " was only partly compared: " + omission.message);
    }
    if (old_plugin->digest == plugin->digest && result.problems.empty())
      return {.operators = {{op.name, after_->relative(op.source), true}}};

    protocol::Job job = job_for(pair, *old_plugin);
    plugin->strings = words_of_both(plugin->strings, old_plugin->strings);
    plugin->integers = words_of_both(plugin->integers, old_plugin->integers);
    runner::aim_job(op, *plugin, job);
    run = runner::run_worker(*after_, op, job);
    for (const std::string& remark : run.summary.remarks) result.problems.push_back(op.name + ": " + remark);
    runner::finish_run(*after_, op, *plugin, run);
    result.differences = best_differences(std::move(run.differences));
    if (run.failure) result.problems.push_back(not_compared(*run.failure, ""));
    if (!run.complete) return result;
    result.operators = {{op.name, run.summary.source, false, run.summary.cases, run.summary.accepted}};
    if (run.summary.accepted == 0 && result.differences.empty()) {
      result.problems.push_back(op.name +
                                " was not compared: neither version accepts a generated case; put a "
                                "valid case in a .cases file beside it");
    }
    return result;
  }

 private:
  static Difference lone(const Workspace& workspace, const tree::Operator& op, DifferenceKind kind) {
    const std::string source = workspace.relative(op.source);
    return {.op = op.name, .source = source, .kind = kind, .file = source, .line = op.line};
  }

  static std::string not_compared(const Finding& failure, std::string_view version) {
    return fmt::format("{}:{}: {} was not compared: {}{}", failure.file, failure.line, failure.op, version,
                       failure.message);
  }

  protocol::Job job_for(const Counterparts& pair, const compile::Plugin& old_plugin) const {
    constexpr std::uint64_t kBudget = 100'000;
    constexpr std::uint64_t kLongestExtension = 4;
    protocol::Job job{.task = protocol::Task::diff,
                      .old_library = old_plugin.library,
                      .old_proto = pair.before->proto_text,
                      .seed = options_.search.seed,
                      .budget = options_.cases.value_or(kBudget),
                      .most_cases = options_.cases.value_or(kBudget * kLongestExtension)};
    after_->configure(*pair.after, job);
    const auto add_cases = [&](const StoredCases& stored, const tree::Operator* op) {
      const auto found = stored.by_operator.find(op);
      if (found != stored.by_operator.end())
        job.cases.insert(job.cases.end(), found->second.begin(), found->second.end());
    };
    add_cases(new_cases_, pair.after);
    add_cases(old_cases_, pair.before);
    return job;
  }

  Workspace* before_;
  Workspace* after_;
  const DiffOptions& options_;
  StoredCases old_cases_;
  StoredCases new_cases_;
};

}  // namespace

std::vector<Counterparts> pair_operators(const Workspace* before, const Workspace* after,
                                         const std::vector<std::string>& globs) {
  std::map<std::string, std::array<Operators, 2>> by_name;
  for (const std::size_t side : {0, 1}) {
    const Workspace* workspace = side == 0 ? before : after;
    if (workspace == nullptr) continue;
    for (const tree::Operator* op : workspace->selected()) by_name[op->name][side].push_back(op);
  }
  std::vector<std::string> names;
  std::vector<Counterparts> pairs;
  for (const auto& [name, sides] : by_name) {
    names.push_back(name);
    if (is_chosen(globs, name)) pair_namesakes(sides[0], sides[1], pairs);
  }
  require_matches(globs, names);
  return pairs;
}

DiffResult diff(Workspace* before, Workspace* after, const DiffOptions& options) {
  const std::vector<Counterparts> pairs = pair_operators(before, after, options.ops);
  const Comparer comparer(before, after, options);
  std::vector<DiffResult> parts(pairs.size());
  system::parallel_for(pairs.size(), options.search.jobs, [&](std::size_t i) {
    if (system::interrupted()) return;
    options.search.on_progress(static_cast<double>(i) / static_cast<double>(pairs.size()),
                               (pairs[i].after != nullptr ? pairs[i].after : pairs[i].before)->name);
    parts[i] = comparer.compare(pairs[i]);
  });
  DiffResult result{.root = after != nullptr ? after->root_from_here() : ".", .seed = options.search.seed};
  for (DiffResult& part : parts) {
    append(result.problems, std::move(part.problems));
    append(result.operators, std::move(part.operators));
    append(result.differences, std::move(part.differences));
  }
  if (system::interrupted()) result.problems.emplace_back("interrupted: not every operator was compared");
  return result;
}

}  // namespace infercheck::compare
