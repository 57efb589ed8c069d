// The suite's own score: the share of small faults, planted in ops/, that `infercheck check` finds.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/mutants/score.h"

namespace infercheck::mutation {
namespace {

void show_progress(const Result& result) {
  constexpr std::array kGrades{"survived", "finding", "error", "unbuilt"};
  fmt::print(stderr, "{:<9}{}\n", kGrades[static_cast<std::size_t>(result.with_models)], result.mutant.key);
}

int run(int argc, char** argv) {
  const fs::path source = INFERCHECK_SOURCE_DIR;
  JudgeOptions places{source / "ops", INFERCHECK_PROGRAM, INFERCHECK_WORKER,
                      INFERCHECK_BINARY_DIR "/mutants"};
  ScoreOptions options;
  bool lists = false;
  CLI::App app("Mutates the functions in ops/ and reports the share that `infercheck check` kills.");
  app.add_option("--seed", options.seed, "Chooses the mutants")->capture_default_str();
  app.add_option("--count", options.count, "How many mutants that compile")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  app.add_option("-j,--jobs", options.jobs, "Mutants at once (default: one for each processor)");
  app.add_option("--cache-dir", places.cache, "Where builds and results are kept")->capture_default_str();
  app.add_flag("--quick", options.quick, "Only the share with any finding, with models");
  app.add_flag("--survivors", options.only_survivors,
               "After a change to infercheck, rerun only the survivors");
  app.add_flag("--list", lists, "Print every mutant in the seed's order, and check none");
  CLI11_PARSE(app, argc, argv);

  const Judge judge(places);
  std::vector<Mutant> mutants = judge.mutants();
  if (lists) {
    shuffle(mutants, options.seed);
    for (const Mutant& mutant : mutants) fmt::print("{}\n", mutant.key);
    return 0;
  }
  const std::set<std::string> equivalents =
      read_equivalents(source / "bench/mutants/equivalent.toml", mutants);
  const std::vector<Result> results = grade_sample(judge, equivalents, options, show_progress);
  fmt::print("{}", render(results, options.quick));
  return meets_target(results) ? 0 : 1;
}

}  // namespace
}  // namespace infercheck::mutation

int main(int argc, char** argv) {
  try {
    return infercheck::mutation::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "infercheck_mutants: error: %s\n", error.what());
    return 2;
  }
}
