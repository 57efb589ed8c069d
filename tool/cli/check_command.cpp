#include "tool/cli/search_command.h"

namespace infercheck::cli {
namespace {

class Check : public SearchCommand {
  void declare(CommandLine& line) override {
    SearchCommand::declare(line);
    line.count("--cases", "Cases for each operator (default: 20000, and more while coverage grows)", 1,
               std::uint64_t{1} << 50, [this](std::uint64_t count) { cases_ = count; });
  }

  int run() override { return search_and_report("check", runner::checking_engine(cases_)); }

  std::optional<std::uint64_t> cases_;
};

const Registration<Check> kCheck({10, "check", "Find, build and check every operator under the paths",
                                  "check path/to/ops\ncheck . --op 'Conv*' --json report.json"});

}  // namespace
}  // namespace infercheck::cli
