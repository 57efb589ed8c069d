#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/protocol/event.h"
#include "tool/snippets/gtest_case.h"
#include "tool/tree/tests.h"
#include "tool/workspace/workspace.h"

namespace infercheck {

/// What came of one test file.
struct TestRun {
  /// Why none of its tests, or not all, could be run.
  std::optional<compile::BuildFailure> failure;
  std::vector<protocol::TestResult> results;
};

/// A tree's own infer and tiling tests, and their runs. Threads may share it.
class Tests {
 public:
  Tests(Workspace& workspace, std::vector<tree::TestFile> files);

  const std::vector<tree::TestFile>& files() const { return files_; }
  std::vector<const tree::TestFile*> files_of(const tree::Operator& op) const;
  /// Only those of tiling, or only the others.
  std::vector<const tree::TestFile*> files_of(const tree::Operator& op, bool tiles) const;

  /// Builds the file and its operators, and runs it once. The cache keeps the result. An interruption is a
  /// failure of the machine.
  const TestRun& run(const tree::TestFile& file, const std::string& filter = "");
  /// The same, with another version of one of its operators.
  TestRun run_against(const tree::TestFile& file, const protocol::TestedOperator& version);

  /// The different calls that the operator's tests make, as lines of a case file.
  std::vector<CaseLine> calls_of(const tree::Operator& op, bool tiles = false);

  /// That of the operator's tests, or else of the nearest helpers.
  TestStyle style_of(const tree::Operator& op);

  /// Whether edits to these files can change what the test does, apart from through its operators.
  bool may_depend_on(const tree::TestFile& file, const std::set<fs::path>& changed) const;

 private:
  TestRun run_with(const tree::TestFile& file, protocol::Job job);
  bool add_operator(const tree::TestFile& file, const tree::Operator& op, protocol::Job& job, TestRun& run);
  bool add_by_name(const tree::TestFile& file, const std::string& name, protocol::Job& job, TestRun& run);
  void start_tester(const protocol::Job& job, TestRun& run) const;

  Workspace& workspace_;
  const std::vector<tree::TestFile> files_;
  std::multimap<const tree::Operator*, const tree::TestFile*> by_operator_;
  system::Memo<TestRun> runs_;
  system::Memo<std::vector<std::string>> value_headers_;
};

}  // namespace infercheck
