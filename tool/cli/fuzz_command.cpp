#include "tool/cli/search_command.h"
#include "tool/runner/nightly.h"

namespace infercheck::cli {
namespace {

class Fuzz : public SearchCommand {
  void declare(CommandLine& line) override {
    SearchCommand::declare(line);
    line.duration("--time", "The whole run's fuzzing budget (default: 60s)", fuzzing_.seconds);
    line.path("--corpus", "DIR", "Resume from this folder, and keep new cases in it", fuzzing_.corpus);
  }

  int run() override { return search_and_report("fuzz", runner::fuzzing_engine(fuzzing_)); }

  runner::FuzzOptions fuzzing_;
};

const Registration<Fuzz> kFuzz({20, "fuzz", "Apply the same laws under libFuzzer",
                                "fuzz path/to/ops --time 10m --corpus corpus"});

}  // namespace
}  // namespace infercheck::cli
