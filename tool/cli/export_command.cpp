#include "core/text/escape.h"
#include "tool/campaign/export.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/report/layout.h"

namespace infercheck::cli {
namespace {

class Export : public Command {
  void declare(CommandLine& line) override {
    declare_tree(line, workspace_);
    line.path("--out", "DIR", "Where the programs and their seed corpora go", out_);
    line.require("--out");
    declare_jobs(line, options_.jobs);
    declare_seed(line, options_.seed);
  }

  int run() override {
    Workspace workspace(workspace_);
    campaign::Exported exported = with_progress(
        "export", options_, [&] { return campaign::export_fuzzers(workspace, out_, options_); });
    std::string text;
    for (const std::string& name : exported.fuzzers) text += escape_controls((out_ / name).string()) + "\n";
    print(text + report::counted(exported.fuzzers.size(), "fuzzer") + " written\n");
    print_errors(exported.problems);
    return exported.problems.empty() ? kPassed : kNotDone;
  }

  WorkspaceOptions workspace_;
  runner::SearchOptions options_;
  fs::path out_;
};

const CommandEntry<Export> kExport({25, "export", "Write a plain libFuzzer program for each operator",
                                    "export path/to/ops --out fuzzers"});

}  // namespace
}  // namespace infercheck::cli
