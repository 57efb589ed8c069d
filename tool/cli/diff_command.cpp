#include <utility>

#include "core/error.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/compare/versions.h"
#include "tool/gate/base_revision.h"
#include "tool/protocol/json.h"
#include "tool/report/destinations.h"
#include "tool/report/differences.h"
#include "tool/system/process.h"

namespace infercheck::cli {
namespace {

bool has_operators(const WorkspaceOptions& options) {
  return !options.search.paths.empty() && !tree::discover(options.search).operators.empty();
}

class Diff : public Command {
  void declare(CommandLine& line) override {
    line.paths("PATH", "", "The old and the new tree; with --rev, folders or files of the new (default: .)",
               paths_);
    line.text("--rev", "REV", "Take the old version from this git revision", revision_);
    declare_selection(line, shared_);
    declare_building(line, shared_);
    declare_jobs(line, options_.search.jobs);
    declare_seed(line, options_.search.seed);
    line.count("--cases", "Cases for each changed operator (default: 100000, and more while coverage grows)",
               1, std::uint64_t{1} << 50, [this](std::uint64_t count) { options_.cases = count; });
    line.path("--json", "FILE", "Write a JSON report", json_);
  }

  int run() override {
    const report::Destinations destinations({json_});
    // An operator may be in only one of the trees, so names are matched after pairing.
    options_.ops = std::exchange(shared_.ops, {});
    if (revision_.empty()) {
      open_two_trees();
    } else {
      open_revision();
    }
    system::stop_gently_on_signal();
    DiffResult diff = with_progress("diff", options_.search,
                                    [&] { return compare::diff(before_.get(), after_.get(), options_); });
    diff.seconds = seconds_since_start();
    std::vector<std::string> errors = diff.problems;
    destinations.write([&](std::size_t) { return protocol::to_json(diff); }, errors);
    print(report::render_diff(diff));
    print_errors(errors);
    if (!errors.empty()) return kNotDone;
    return diff.differences.empty() ? kPassed : kFailed;
  }

  void open_two_trees() {
    if (paths_.size() != 2) throw Error("diff takes two paths, OLD and NEW, or --rev REV and the new paths");
    WorkspaceOptions options = shared_;
    options.search.paths = {paths_[0]};
    before_ = std::make_unique<Workspace>(options);
    options.search.paths = {paths_[1]};
    after_ = std::make_unique<Workspace>(options);
  }

  void open_revision() {
    WorkspaceOptions now = shared_;
    now.search.paths = paths_.empty() ? std::vector<fs::path>{"."} : paths_;
    const WorkspaceOptions then = gate::PastTree(now, revision_).options();
    if (has_operators(then)) before_ = std::make_unique<Workspace>(then);
    if (!before_ || has_operators(now)) after_ = std::make_unique<Workspace>(now);
  }

  std::vector<fs::path> paths_;
  std::string revision_;
  WorkspaceOptions shared_;
  compare::DiffOptions options_;
  fs::path json_;
  std::unique_ptr<Workspace> before_;
  std::unique_ptr<Workspace> after_;
};

const CommandEntry<Diff> kDiff({50, "diff", "Show minimal cases on which two versions answer differently",
                                "diff old/ops new/ops\ndiff --rev origin/main path/to/ops"});

}  // namespace
}  // namespace infercheck::cli
