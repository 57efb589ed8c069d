#include "tool/cli/search_command.h"

namespace infercheck::cli {
namespace {

class Check : public SearchCommand {
  void declare(CommandLine& line) override {
    SearchCommand::declare(line);
    line.count("--cases", "Cases for each operator (default: 20000, and more while coverage grows)", 1,
               std::uint64_t{1} << 50, [this](std::uint64_t count) { gating_.cases = count; });
    line.flag("--rerun", "Search again, even where the cache has the result", workspace_.rerun);
  }

  int run() override {
    gating_.thorough = gating_.cases.value_or(kDefaultBudget) >= kDefaultBudget;
    const runner::Searcher searcher = runner::check_searcher(gating_.cases);
    return search_and_report("check", gating_.update_baseline ? runner::with_more_seeds(searcher) : searcher);
  }
};

const CommandEntry<Check> kCheck({10, "check", "Find, build and check every operator under the paths",
                                  "check path/to/ops\ncheck . --op 'Conv*' --json report.json\n"
                                  "check . --baseline infercheck.baseline --update-baseline\n"
                                  "check . --baseline infercheck.baseline --changed-since origin/main"});

}  // namespace
}  // namespace infercheck::cli
