#include <set>
#include <utility>

#include "core/error.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/cli/console.h"
#include "tool/cli/reports.h"
#include "tool/cli/shared_options.h"
#include "tool/compare/versions.h"
#include "tool/gate/past_tree.h"
#include "tool/protocol/json.h"
#include "tool/report/differences.h"
#include "tool/system/process.h"

namespace infercheck::cli {
namespace {

bool has_operators(const WorkspaceOptions& options) {
  return !options.search.paths.empty() && !tree::discover(options.search).operators.empty();
}

/// Each list is of names between commas, which may have dashes for spaces. None means all.
std::set<DifferenceKind> parse_kinds(const std::vector<std::string>& lists) {
  std::vector<std::string> names(kDifferenceNames.begin(), kDifferenceNames.end());
  for (std::string& name : names) std::ranges::replace(name, ' ', '-');
  std::set<DifferenceKind> kinds;
  for (const std::string& list : lists.empty() ? names : lists) {
    if (split(list, ",").empty()) throw Error("--fail-on needs a kind of difference, such as changed-shape");
    for (const std::string& word : split(list, ",")) {
      const auto found =
          std::ranges::find(names, squash(word), [](const std::string& name) { return squash(name); });
      if (found == names.end())
        throw Error("unknown kind of difference " + cite(word) + suggest(word, names));
      kinds.insert(static_cast<DifferenceKind>(found - names.begin()));
    }
  }
  return kinds;
}

/// For the reports that know findings: a difference is an error if it fails the run, and else a note.
RunResult as_run(const DiffResult& diff, const std::set<DifferenceKind>& failing) {
  RunResult run{.command = "diff",
                .root = diff.root,
                .seconds = diff.seconds,
                .seed = diff.seed,
                .problems = diff.problems};
  for (const ComparedOperator& op : diff.operators) {
    if (!op.same_build)
      run.operators.push_back({.op = op.op, .source = op.source, .cases = op.cases, .accepted = op.accepted});
  }
  for (const Difference& it : diff.differences)
    run.findings.push_back(
        compare::to_finding(it, failing.contains(it.kind) ? Severity::error : Severity::note));
  return run;
}

class Diff : public Command {
  void declare(CommandLine& line) override {
    line.paths("PATH", "", "The old and the new tree; with --rev, folders or files of the new (default: .)",
               paths_);
    line.text("--rev", "REV", "Take the old version from this git revision", revision_);
    declare_selection(line, shared_);
    declare_building(line, shared_);
    declare_no_tests(line, shared_);
    declare_tiling(line, shared_);
    declare_jobs(line, options_.search.jobs);
    declare_seed(line, options_.search.seed);
    line.count("--cases", "Cases for each changed operator (default: 100000, and more while coverage grows)",
               1, std::uint64_t{1} << 50, [this](std::uint64_t count) { options_.cases = count; });
    line.texts("--fail-on", "KINDS",
               "Only these differences fail the run, such as changed-shape,newly-rejected (default: all)",
               kinds_);
    reports_.declare_files(line);
  }

  int run() override {
    const std::set<DifferenceKind> failing = parse_kinds(kinds_);
    reports_.prepare();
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
    const RunResult run = as_run(diff, failing);
    reports_.write(run, terminal_style(shared_), Severity::error, errors, protocol::to_json(diff));
    print(report::render_diff(diff));
    print_notes(diff.notes);
    print_errors(errors);
    if (!errors.empty()) return kNotDone;
    const auto fails = [&](const Difference& it) { return failing.contains(it.kind); };
    return std::ranges::any_of(diff.differences, fails) ? kFailed : kPassed;
  }

  void open_two_trees() {
    if (paths_.size() != 2) throw Error("diff takes two paths, OLD and NEW, or --rev REV and the new paths");
    WorkspaceOptions options = shared_;
    options.search.paths = {paths_[1]};
    after_ = std::make_unique<Workspace>(options);
    options.search.paths = {paths_[0]};
    before_ = std::make_unique<Workspace>(tiled_like(*after_, options));
  }

  void open_revision() {
    WorkspaceOptions now = shared_;
    now.search.paths = paths_.empty() ? std::vector<fs::path>{"."} : paths_;
    const WorkspaceOptions then = past_.emplace(now, revision_).options();
    const bool had_operators = has_operators(then);
    if (!had_operators || has_operators(now)) after_ = std::make_unique<Workspace>(now);
    if (had_operators) before_ = std::make_unique<Workspace>(after_ ? tiled_like(*after_, then) : then);
  }

  std::vector<fs::path> paths_;
  std::string revision_;
  WorkspaceOptions shared_;
  compare::DiffOptions options_;
  std::vector<std::string> kinds_;
  ReportFiles reports_;
  std::optional<gate::PastTree> past_;
  std::unique_ptr<Workspace> before_;
  std::unique_ptr<Workspace> after_;
};

const CommandEntry<Diff> kDiff({50, "diff", "Show minimal cases on which two versions answer differently",
                                "diff old/ops new/ops\ndiff --rev origin/main path/to/ops"});

}  // namespace
}  // namespace infercheck::cli
