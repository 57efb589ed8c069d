#include "tool/runner/test_findings.h"

#include <algorithm>

#include "tool/runner/causes.h"

namespace infercheck::runner {
namespace {

/// A test that cannot be run says nothing of the function, which is checked all the same.
Finding not_run(const Workspace& workspace, const tree::Operator& op, const std::string& what,
                std::string message) {
  return {.op = op.name,
          .source = workspace.relative(op.source),
          .cause = {Law::checked, Aspect::test_not_run, what},
          .severity = Severity::warning,
          .message = std::move(message)};
}

Finding judge_failure(const Workspace& workspace, const tree::Operator& op,
                      const protocol::TestResult& result) {
  if (!result.unknown_op.empty() || !result.gap.empty())
    return not_run(workspace, op, result.name,
                   "the test " + result.name + " cannot be run: " + describe_failure(result));
  Finding finding{.op = op.name,
                  .source = workspace.relative(op.source),
                  .cause = {Law::expectation, Aspect::failed_test, result.name},
                  .trust = Trust::trusted,
                  .message = "the test " + result.name + " fails\n" + result.message};
  if (!result.calls.empty()) finding.witness = result.calls.back().text;
  return finding;
}

}  // namespace

std::string describe_failure(const protocol::TestResult& result) {
  if (!result.unknown_op.empty())
    return "it looks up " + result.unknown_op + ", for which the tree registers no such function";
  return result.gap.empty() ? result.message : "it needs " + result.gap + "\n" + result.message;
}

std::string describe_failure(const compile::BuildFailure& failure) {
  const char* lead = failure.kind == Aspect::host_gap ? "through a gap in infercheck's host: " : "";
  return lead + failure.message + failure.detail;
}

void add_test_findings(Workspace& workspace, const tree::Operator& op, bool tiles, WorkerRun& run) {
  const auto add = [&](Finding finding, const std::string& file, int line) {
    if (tiles) finding.cause.subject.insert(0, kOfTiling);
    finding.file = file;
    finding.line = line;
    finding.id = identify(finding);
    apply_severities(workspace.config().severities_of(op.name), finding);
    run.findings.push_back({std::move(finding)});
  };
  for (const tree::TestFile* file : workspace.tests().files_of(op, tiles)) {
    const auto& [failure, results] = workspace.tests().run(*file);
    const std::string path = workspace.relative(file->path);
    if (failure && failure->kind == Aspect::machine) {
      run.problems.push_back(path + " was not run: " + failure->message);
    } else if (failure) {
      add(not_run(workspace, op, path,
                  "the tests in " + path + " cannot be run: " + describe_failure(*failure)),
          failure->file.empty() ? path : workspace.relative(failure->file), failure->line);
    }
    for (const protocol::TestResult& result : results) {
      // In a file for several operators, a test is about those that it calls.
      const bool is_its = result.calls.empty() ||
                          std::ranges::contains(result.calls, op.name, &protocol::TestCall::op) ||
                          file->operators.size() == 1;
      if (!is_its || result.verdict != protocol::TestResult::Verdict::failed) continue;
      Finding finding = judge_failure(workspace, op, result);
      if (tiles && finding.severity == Severity::error) {
        finding.severity = Severity::warning;
        finding.why = "it may be written for another chip, or another version of opbase or asc-devkit";
      }
      add(std::move(finding), result.file.empty() ? path : result.file, result.line);
    }
  }
}

}  // namespace infercheck::runner
