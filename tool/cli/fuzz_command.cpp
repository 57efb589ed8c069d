#include "tool/campaign/fuzz_run.h"
#include "tool/cli/search_command.h"

namespace infercheck::cli {
namespace {

class Fuzz : public SearchCommand {
  void declare(CommandLine& line) override {
    SearchCommand::declare(line);
    line.duration("--time", "The whole run's fuzzing budget (default: 60s)", fuzzing_.seconds);
    line.path("--corpus", "DIR", "Resume from this folder, and keep new cases in it", fuzzing_.corpus);
  }

  int run() override { return search_and_report("fuzz", campaign::fuzz_searcher(fuzzing_)); }

  campaign::FuzzOptions fuzzing_;
};

const CommandEntry<Fuzz> kFuzz({20, "fuzz", "Apply the same laws under libFuzzer",
                                "fuzz path/to/ops --time 10m --corpus corpus"});

}  // namespace
}  // namespace infercheck::cli
