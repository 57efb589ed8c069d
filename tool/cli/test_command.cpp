#include <algorithm>
#include <atomic>

#include "core/error.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/gate/changes.h"
#include "tool/report/destinations.h"
#include "tool/report/tests.h"
#include "tool/runner/test_findings.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/tree/paths.h"

namespace infercheck::cli {
namespace {

using Verdict = protocol::TestResult::Verdict;

class Test : public Command {
  void declare(CommandLine& line) override {
    declare_tree(line, workspace_);
    declare_tiling(line, workspace_);
    line.text("--changed-since", "REV", "Only the tests that the change since this revision can reach",
              changed_since_);
    line.text("--filter,--gtest_filter", "PATTERN", "Only the tests that this GoogleTest filter chooses",
              filter_);
    line.path("--junit", "FILE", "Write a JUnit report (-: standard output)", junit_);
    line.flag("--rerun", "Run the tests again, even where the cache has their results", workspace_.rerun);
    declare_jobs(line, options_.jobs);
  }

  int run() override {
    const report::Destinations destination({junit_});
    Workspace workspace(workspace_);
    const std::vector<const tree::TestFile*> chosen = choose_files(workspace);
    system::stop_gently_on_signal();
    std::vector<report::TestedFile> files(chosen.size());
    with_progress("test", options_, [&] {
      std::atomic<std::size_t> done = 0;
      system::parallel_for(chosen.size(), options_.jobs, [&](std::size_t i) {
        options_.on_progress(static_cast<double>(done++) / static_cast<double>(chosen.size()),
                             fs::path(chosen[i]->path).filename().native());
        files[i] = run_file(workspace, *chosen[i]);
      });
    });
    std::erase_if(files, [](const report::TestedFile& file) { return file.results.empty(); });
    if (files.empty() && !chosen.empty())
      throw Error(filter_.empty() ? "the test files hold no test that is enabled"
                                  : "no test matches the filter '" + filter_ + "'");
    std::vector<std::string> errors;
    destination.write([&](std::size_t) { return report::render_junit(files, seconds_since_start()); },
                      errors);
    print(report::render_tests(files));
    if (chosen.empty()) print_notes({"the change reaches no test"});
    print_errors(errors);
    return !errors.empty() ? kNotDone : count_tests(files, Verdict::failed) > 0 ? kFailed : kPassed;
  }

  std::vector<const tree::TestFile*> choose_files(Workspace& workspace) const {
    std::vector<const tree::TestFile*> files;
    const auto has_any = [](const tree::TestFile& file, const std::vector<const tree::Operator*>& operators) {
      return std::ranges::find_first_of(file.operators, operators) != file.operators.end();
    };
    for (const tree::TestFile& file : workspace.tests().files()) {
      if (workspace_.ops.empty() || has_any(file, workspace.selected())) files.push_back(&file);
    }
    if (files.empty())
      throw Error("no GoogleTest file there calls an infer function" +
                  std::string(workspace_.ops.empty() ? "" : " of those operators"));
    if (changed_since_.empty()) return files;
    const gate::ChangeSet changes = gate::ChangeSet::since(workspace, changed_since_);
    const std::vector<const tree::Operator*> affected = changes.affected(workspace, {}, {}, options_.jobs);
    // A test with no operator may be one whose operator the change took away.
    const auto is_beside_change = [&](const tree::TestFile& file) {
      return file.operators.empty() && std::ranges::any_of(changes.files(), [&](const fs::path& path) {
               return tree::is_code(path.native()) &&
                      tree::is_within(file.path, tree::operator_folder(path.native()));
             });
    };
    std::erase_if(files, [&](const tree::TestFile* file) {
      return !has_any(*file, affected) && !workspace.tests().may_depend_on(*file, changes.files()) &&
             !is_beside_change(*file);
    });
    return files;
  }

  report::TestedFile run_file(Workspace& workspace, const tree::TestFile& test) const {
    const auto from_here = [&](const fs::path& file) {
      return (fs::path(workspace.root_from_here()) /
              workspace.relative(workspace.tree().root / (file.empty() ? fs::path(test.path) : file)))
          .lexically_normal()
          .string();
    };
    const auto& [failure, results] = workspace.tests().run(test, filter_);
    if (failure && failure->kind == Aspect::machine)
      throw MachineError(from_here({}) + " was not run: " + failure->message);
    report::TestedFile file{from_here({}), results};
    for (protocol::TestResult& result : file.results) {
      result.file = from_here(result.file);
      if (result.verdict == Verdict::failed) result.message = runner::describe_failure(result);
    }
    if (failure)
      file.results.push_back(
          {"", Verdict::failed, from_here(failure->file), failure->line, runner::describe_failure(*failure)});
    return file;
  }

  WorkspaceOptions workspace_;
  runner::SearchOptions options_;
  std::string changed_since_;
  std::string filter_;
  fs::path junit_;
};

const CommandEntry<Test> kTest({15, "test", "Build and run the tree's own GoogleTest infer and tiling tests",
                                "test path/to/ops\ntest . --op Concat --filter '*unknown*'\n"
                                "test . --changed-since origin/main --junit tests.xml"});

}  // namespace
}  // namespace infercheck::cli
