#include "tool/compare/versions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/list.h"
#include "tool/runner/causes.h"
#include "tool/runner/sites.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/workspace/stored_cases.h"
#include "tool/workspace/tests.h"
#include "tool/workspace/tilings.h"

namespace infercheck::compare {
namespace {

using Operators = std::vector<const tree::Operator*>;

/// The greatest for equal paths.
std::ptrdiff_t shared_ending(const std::string& left, const std::string& right) {
  if (left == right) return PTRDIFF_MAX;
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin();
}

void pair_namesakes(Operators before, Operators after, const auto& likeness,
                    std::vector<Counterparts>& pairs) {
  while (!before.empty() && !after.empty()) {
    Counterparts best{before[0], after[0]};
    for (const tree::Operator* former : before) {
      for (const tree::Operator* latter : after) {
        if (likeness({former, latter}) > likeness(best)) best = {former, latter};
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

/// The calls that the tests of either version make. A test that passes on both versions does not ask for the
/// new answer, so its calls expect the old one.
std::vector<CaseLine> test_calls_of_both(Workspace& before, Workspace& after, const Counterparts& pair,
                                         const compile::Plugin& old_plugin) {
  std::vector<CaseLine> lines = before.tests().calls_of(*pair.before);
  std::set<std::string> seen;
  for (const CaseLine& line : lines) seen.insert(line.text);
  const auto add = [&](const protocol::TestResult& test, const std::string& text) {
    if (seen.insert(text).second)
      lines.push_back({.file = test.file, .line = test.line, .text = text, .test = test.name});
  };
  for (const tree::TestFile* file : after.tests().files_of(*pair.after, false)) {
    const TestRun on_old =
        after.tests().run_against(*file, {pair.after->name, old_plugin.library, pair.before->proto_text});
    for (const protocol::TestResult& test : after.tests().run(*file).results) {
      const auto then = std::ranges::find(on_old.results, test.name, &protocol::TestResult::name);
      if (then == on_old.results.end()) continue;
      const bool asks_for_change = then->verdict == protocol::TestResult::Verdict::failed;

      for (const auto& [op, text] : asks_for_change ? test.calls : then->calls) {
        if (op == pair.after->name) add(test, text);
      }
    }
  }
  return lines;
}

/// The old tests show what was valid, and the new ones what is now meant to be refused.
std::vector<CaseLine> tiling_calls_of_both(Workspace& before, Workspace& after, const Counterparts& pair) {
  std::vector<CaseLine> lines = before.tests().calls_of(*pair.before, true);
  for (CaseLine& line : after.tests().calls_of(*pair.after, true)) {
    if (!std::ranges::contains(lines, line.text, &CaseLine::text)) lines.push_back(std::move(line));
  }
  return lines;
}

class Comparer {
 public:
  Comparer(Workspace* before, Workspace* after, const DiffOptions& options)
      : before_(before), after_(after), options_(options) {
    if (before == nullptr || after == nullptr) return;
    old_cases_ = read_tree_cases(*before);
    new_cases_ = read_tree_cases(*after);
  }

  std::vector<std::string> unused_files() const {
    return before_ != nullptr && after_ != nullptr ? find_unused_files(*after_, new_cases_)
                                                   : std::vector<std::string>();
  }

  DiffResult compare(const Counterparts& pair) const {
    if (pair.before == nullptr) return {.differences = {lone(*after_, *pair.after, DifferenceKind::added)}};
    if (pair.after == nullptr)
      return {.differences = {lone(*before_, *pair.before, DifferenceKind::removed)}};
    DiffResult result = compare_stage(pair, false);
    if (!runner::tiles(*before_, *pair.before)) return result;
    DiffResult tiling = compare_stage(pair, true);
    append(result.problems, std::move(tiling.problems));
    append(result.notes, std::move(tiling.notes));
    append(result.differences, std::move(tiling.differences));
    if (result.operators.empty() || tiling.operators.empty()) return result;
    result.operators[0].same_build &= tiling.operators[0].same_build;
    result.operators[0].cases += tiling.operators[0].cases;
    result.operators[0].accepted += tiling.operators[0].accepted;
    return result;
  }

 private:
  DiffResult compare_stage(const Counterparts& pair, bool tiles) const {
    const tree::Operator& op = *pair.after;
    const std::uint64_t budget = 100'000 / (tiles ? runner::kTilingCost : 1);
    constexpr std::uint64_t kLongestExtension = 4;
    auto [run, old_failure, old_omissions, new_omissions, same_build, cases] =
        run_pair(*before_, *after_, pair,
                 {.task = protocol::Task::diff,
                  .tiles = tiles,
                  .cases = cases_of_both(old_cases_, new_cases_, pair),
                  .seed = options_.search.seed,
                  .budget = options_.cases.value_or(budget),
                  .most_cases = options_.cases.value_or(budget * kLongestExtension)});
    DiffResult result;
    const bool is_machines = run.failure && run.failure->cause.aspect == Aspect::machine;
    if (old_failure && !is_machines) return {.notes = {not_compared(*old_failure, "the old version ")}};
    if (run.failure) return {.problems = {not_compared(*run.failure, is_machines ? "" : "the new version ")}};
    const std::string partly = op.name + " was only partly compared: ";
    for (const std::string& omission : old_omissions) result.notes.push_back(partly + omission);
    for (const std::string& omission : new_omissions) result.problems.push_back(partly + omission);
    if (same_build) result.operators = {{op.name, after_->relative(op.source), true}};
    result.differences = best_differences(std::move(run.differences));
    if (!run.complete) return result;
    for (const std::string& remark : run.summary.remarks) result.problems.push_back(op.name + ": " + remark);
    result.operators = {{op.name, run.summary.source, false, run.summary.cases, run.summary.accepted}};
    if (run.summary.accepted == 0 && result.differences.empty()) {
      result.notes.push_back(op.name +
                             " was not compared: neither version accepts a generated case; put a "
                             "valid case in a .cases file beside it");
    }
    return result;
  }

  static Difference lone(const Workspace& workspace, const tree::Operator& op, DifferenceKind kind) {
    const std::string source = workspace.relative(op.source);
    return {.op = op.name, .source = source, .kind = kind, .file = source, .line = op.line};
  }

  static std::string not_compared(const Finding& failure, std::string_view version) {
    return fmt::format("{}:{}: {} was not compared: {}{}", failure.file, failure.line, failure.op, version,
                       failure.message);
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
  const auto likeness = [&](const Counterparts& pair) {
    return shared_ending(before->relative(pair.before->source), after->relative(pair.after->source));
  };
  std::vector<std::string> names;
  std::vector<Counterparts> pairs;
  for (const auto& [name, sides] : by_name) {
    names.push_back(name);
    if (is_chosen(globs, name)) pair_namesakes(sides[0], sides[1], likeness, pairs);
  }
  require_matches(globs, names);
  return pairs;
}

PairRun run_pair(Workspace& before, Workspace& after, const Counterparts& pair, protocol::Job job) {
  const tree::Operator& op = *pair.after;
  runner::WorkerRun old_run;
  PairRun result{runner::empty_run(after, op)};
  runner::WorkerRun& run = result.run;
  const auto old_plugin =
      runner::build_plugin(before, *pair.before, compile::Flavour::check, old_run, job.tiles);
  std::optional<compile::Plugin> plugin =
      runner::build_plugin(after, op, compile::Flavour::check, run, job.tiles);
  const bool is_machines = old_run.failure && old_run.failure->cause.aspect == Aspect::machine;
  (is_machines ? run.failure : result.old_failure) = old_run.failure;
  if (!old_plugin || !plugin) return result;
  for (const compile::BuildFailure& omission : old_plugin->omissions)
    result.old_omissions.push_back(omission.message);
  for (std::size_t i = old_plugin->omissions.size(); i < plugin->omissions.size(); ++i)
    result.new_omissions.push_back(plugin->omissions[i].message);
  result.same_build = old_plugin->digest == plugin->digest;
  if (result.same_build) return result;

  append(job.cases, test_calls_of_both(before, after, pair, *old_plugin));
  if (job.tiles) append(job.cases, tiling_calls_of_both(before, after, pair));
  job.old_library = old_plugin->library;
  job.old_tiling = to_protocol(old_plugin->tiling);
  result.cases = job.cases;
  job.old_proto = pair.before->proto_text;
  after.configure(op, job);
  plugin->strings = words_of_both(plugin->strings, old_plugin->strings);
  plugin->integers = words_of_both(plugin->integers, old_plugin->integers);
  runner::aim_job(op, *plugin, job);
  run = runner::run_worker(after, op, job);
  if (run.old_version_failed) result.old_failure = std::exchange(run.failure, std::nullopt);
  runner::locate_findings(after, op, *plugin, run);
  return result;
}

std::vector<CaseLine> cases_of_both(const StoredCases& before, const StoredCases& after,
                                    const Counterparts& pair) {
  std::vector<CaseLine> lines;
  std::set<std::pair<std::string, std::vector<std::string>>> seen;
  for (const auto& [stored, op] : {std::pair(&after, pair.after), {&before, pair.before}}) {
    if (!stored->by_operator.contains(op)) continue;
    for (const CaseLine& line : stored->by_operator.at(op)) {
      if (seen.emplace(line.text, line.cells).second) lines.push_back(line);
    }
  }
  return lines;
}

Finding to_finding(const Difference& difference, Severity severity) {
  const std::string kind(name_of(difference.kind));
  Finding finding{.op = difference.op,
                  .source = difference.source,
                  .cause = {.law = Law::unchanged, .subject = kind},
                  .severity = severity,
                  .trust = difference.plausible ? Trust::plausible : Trust::implausible,
                  .message = kind + (difference.output.empty() ? "" : " in " + difference.output),
                  .witness = difference.witness,
                  .actual = difference.new_answer,
                  .expected = difference.old_answer,
                  .file = difference.file,
                  .line = difference.line};
  // Several of one kind can share a line.
  finding.id = system::digest(runner::identify(finding) + finding.witness + finding.actual).substr(0, 8);
  return finding;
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
    append(result.notes, std::move(part.notes));
    append(result.operators, std::move(part.operators));
    append(result.differences, std::move(part.differences));
  }
  append(result.problems, comparer.unused_files());
  if (system::interrupted()) result.problems.emplace_back("interrupted: not every operator was compared");
  return result;
}

}  // namespace infercheck::compare
