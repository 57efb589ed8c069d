#include "bench/mutants/score.h"

#include <fmt/core.h>

#include <algorithm>

#include "tool/config/toml.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"

namespace infercheck::mutation {
namespace {

constexpr std::size_t kTargetPercent = 98;

struct Tally {
  std::size_t mutants = 0;
  /// With models and without; by any finding and by an error.
  std::array<std::size_t, 4> killed{};

  void add(const Result& result) {
    ++mutants;
    std::size_t column = 0;
    for (const Grade grade : {result.with_models, result.without_models}) {
      for (const Grade least : {Grade::finding, Grade::error}) killed[column++] += grade >= least ? 1 : 0;
    }
  }
};

Tally tally_of(const std::vector<Result>& results, std::optional<Kind> kind = {}) {
  Tally tally;
  for (const Result& result : results) {
    if (!result.equivalent && result.mutant.kind == kind.value_or(result.mutant.kind)) tally.add(result);
  }
  return tally;
}

std::string row(std::string_view name, const Tally& tally, std::size_t columns) {
  if (tally.mutants == 0) return {};
  std::string text = fmt::format("{:<18}{:>8}", name, tally.mutants);
  for (std::size_t i = 0; i < columns; ++i) {
    text += fmt::format("{:>8}{:>7.1f}%", tally.killed[i],
                        100.0 * static_cast<double>(tally.killed[i]) / static_cast<double>(tally.mutants));
  }
  return text + "\n";
}

bool is_mislabelled(const Result& result) {
  return result.equivalent && result.with_models != Grade::survived;
}

void grade(const Judge& judge, const ScoreOptions& options, Result& result) {
  const auto grade_with = [&](Models models, Reuse reuse) {
    judge.require_clean(result.mutant, models, reuse);
    return judge.grade(result.mutant, models, options.quick ? Grade::finding : Grade::error, reuse);
  };
  Reuse reuse = options.only_survivors ? Reuse::any_build : Reuse::same_build;
  result.with_models = grade_with(Models::on, reuse);
  if (options.only_survivors && result.with_models == Grade::survived && !result.equivalent) {
    reuse = Reuse::same_build;
    result.with_models = grade_with(Models::on, reuse);
  }
  if (!options.quick && !result.equivalent && result.with_models != Grade::unbuilt)
    result.without_models = grade_with(Models::off, reuse);
}

}  // namespace

std::set<std::string> read_equivalents(const fs::path& file, const std::vector<Mutant>& mutants) {
  const config::TomlValue root = config::parse_toml(file.native(), system::read_text(file));
  std::set<std::string> keys;
  for (const config::TomlValue& groups : root.table({"equivalent", "allowed"})) {
    for (const config::TomlValue& group : groups.list()) {
      if (group.table({"reason", "mutants"}).size() != 2) group.fail("expected a reason and its mutants");
      for (const config::TomlValue& key : group.find("mutants")->list()) {
        if (!std::ranges::contains(mutants, key.text(), &Mutant::key))
          key.fail("the code no longer has this mutant: " + key.text());
        keys.insert(key.text());
      }
    }
  }
  return keys;
}

std::vector<Result> grade_sample(const Judge& judge, const std::set<std::string>& equivalents,
                                 const ScoreOptions& options,
                                 const std::function<void(const Result&)>& on_result) {
  std::vector<Mutant> mutants = judge.mutants();
  shuffle(mutants, options.seed);
  std::vector<Result> results;
  for (std::size_t next = 0; results.size() < options.count && next < mutants.size();) {
    const std::size_t first = results.size();
    for (; results.size() < options.count && next < mutants.size(); ++next)
      results.push_back({mutants[next], equivalents.contains(mutants[next].key)});
    system::parallel_for(results.size() - first, options.jobs, [&](std::size_t i) {
      grade(judge, options, results[first + i]);
      on_result(results[first + i]);
    });
    std::erase_if(results, [](const Result& result) { return result.with_models == Grade::unbuilt; });
  }
  return results;
}

std::string render(const std::vector<Result>& results, bool quick) {
  std::string text;
  for (const Result& result : results) {
    if (is_mislabelled(result)) text += "killed, but listed: " + result.mutant.key + "\n";
    if (!result.equivalent && result.with_models == Grade::survived)
      text += "survived: " + result.mutant.key + "\n";
  }
  const Tally all = tally_of(results);
  text += fmt::format(
      "\n{} mutants compile, and {} of them are listed as equivalent or allowed. Of the others, killed:\n\n",
      results.size(), results.size() - all.mutants);
  text += quick ? fmt::format("{:>42}\n{:>26}{:>16}\n", "with models", "mutants", "any finding")
                : fmt::format("{0:>42}{0:>16}{1:>16}{1:>16}\n{2:>26}{3:>16}{4:>16}{3:>16}{4:>16}\n",
                              "with models", "without", "mutants", "any finding", "an error");
  const std::size_t columns = quick ? 1 : all.killed.size();
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind)
    text += row(kKindNames[kind], tally_of(results, static_cast<Kind>(kind)), columns);
  return text + row("all", all, columns);
}

bool meets_target(const std::vector<Result>& results) {
  const Tally all = tally_of(results);
  return all.mutants > 0 && 100 * all.killed[0] >= kTargetPercent * all.mutants &&
         std::ranges::none_of(results, is_mislabelled);
}

}  // namespace infercheck::mutation
