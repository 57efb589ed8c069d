#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>

#include "core/error.h"
#include "harness/registry.h"
#include "harness/surroundings.h"
#include "host/runtime/call.h"
#include "host/runtime/guard.h"
#include "host/runtime/sanitizer_options.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/library.h"
#include "tool/worker/loaded.h"

extern "C" const char* __asan_default_options() { return INFERCHECK_WORKER_ASAN_OPTIONS; }

// Runs one file of a tree's tests on GoogleTest. They run in a child process. If a test kills it, that test
// fails, and another child takes up the rest.
namespace infercheck::worker {
namespace {

using protocol::TestResult;

constexpr unsigned kSecondsForOneTest = 20;

/// What a child leaves for its parent. It starts as zeros.
struct Progress {
  using Text = std::array<char, 1024>;

  /// Of the tests that the filter chooses, in their order.
  std::size_t started;
  bool is_finished;
  /// The running test; empty between tests.
  Text name;
  Text file;
  int line;
  Text unknown_op;
};

Progress* progress = nullptr;

void keep(Progress::Text& place, const char* text) {
  std::snprintf(place.data(), place.size(), "%s", text == nullptr ? "" : text);
}

std::string name_of(const testing::TestInfo& test) {
  return std::string(test.test_suite_name()) + "." + test.name();
}

TestResult running_test() {
  return {.name = progress->name.data(),
          .file = progress->file.data(),
          .line = progress->line,
          .unknown_op = progress->unknown_op.data()};
}

void add_failures(const testing::TestResult& parts, TestResult& result) {
  constexpr std::size_t kLongestMessage = 2000;
  for (int index = 0; index < parts.total_part_count() && result.message.size() < kLongestMessage; ++index) {
    const testing::TestPartResult& part = parts.GetTestPartResult(index);
    if (!part.failed()) continue;
    // A line of a shared helper would not say whose test it is.
    if (result.verdict != TestResult::Verdict::failed && part.file_name() != nullptr &&
        (result.file.empty() || result.file == part.file_name())) {
      result.file = part.file_name();
      result.line = part.line_number();
    }
    result.verdict = TestResult::Verdict::failed;
    std::string_view text = part.message();
    if (text.starts_with("Failed\n")) text.remove_prefix(text.find('\n') + 1);
    result.message.append(result.message.empty() ? "" : "\n")
        .append(text.substr(0, std::min(text.find_last_not_of('\n') + 1, kLongestMessage)));
  }
}

class Reporter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    // An earlier child has dealt with it. A skipped test's body does not run.
    is_done_ = ++seen_ <= progress->started;
    if (is_done_) GTEST_SKIP();
    progress->started = seen_;
    keep(progress->name, name_of(test).c_str());
    keep(progress->file, test.file());
    progress->line = test.line();
    alarm(kSecondsForOneTest);
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (is_done_) return;
    TestResult result = running_test();
    if (test.result()->Skipped()) result.verdict = TestResult::Verdict::skipped;
    add_failures(*test.result(), result);
    result.gap = std::exchange(host::last_missing, {}).data();
    if (result.message.find(crash::kUnsupportedApi) != std::string::npos)
      result.gap = "a call that infercheck's host only declares";
    for (const harness::RecordedCall& call : harness::take_calls())
      result.calls.push_back(
          {call.op->signature.op, to_case_line(call, result.verdict == TestResult::Verdict::passed)});
    send(result);
    progress->name = progress->unknown_op = {};
    alarm(kSecondsForOneTest);
  }

  void OnTestSuiteEnd(const testing::TestSuite& suite) override {
    report_outside_tests(suite.name(), suite.ad_hoc_test_result());
  }
  void OnTestProgramEnd(const testing::UnitTest& all) override {
    report_outside_tests("Environment", all.ad_hoc_test_result());
  }

  static void report_outside_tests(const std::string& scope, const testing::TestResult& parts) {
    TestResult result{.name = scope + ".SetUpOrTearDown"};
    add_failures(parts, result);
    if (parts.Failed()) send(result);
  }

  std::size_t seen_ = 0;
  bool is_done_ = false;
};

/// A tiling test needs no inference.
host::RegisteredOperator describe_for_test(const protocol::TestedOperator& tested) try {
  return describe_loaded(tested.op, tested.proto, tested.tiling.empty());
} catch (const Error&) {
  if (tested.tiling.empty()) throw;
  return {{.op = tested.op}};
}

void offer_operators(const protocol::Job& job) {
  // A library registers only when it is first loaded, and may be that of several operators.
  std::map<std::string, std::vector<const protocol::TestedOperator*>> by_library;
  for (const protocol::TestedOperator& it : job.tested) by_library[it.library].push_back(&it);
  std::vector<std::pair<const protocol::TestedOperator*, host::RegisteredOperator>> described;
  for (const auto& [library, operators] : by_library) {
    if (!library.empty()) load_library(library);
    for (const protocol::TestedOperator* it : operators) described.emplace_back(it, describe_for_test(*it));
    host::forget_registrations();
  }
  for (auto& [it, op] : described) {
    for (const auto& [library, chips] : it->tiling) {
      // A copy, since another operator may have loaded this very file.
      load_library(hold_in_memory(read_binary(library)));
      const host::TilingFunctions functions = describe_loaded_tiling(it->op);
      host::forget_registrations();
      for (const std::string& chip : chips) host::add_tiling(op, chip, functions);
    }
    harness::offer_to_tests(std::move(op), it->tiling.empty() ? "" : it->tiling[0].chips[0]);
  }
  if (!job.chips.empty()) host::chip_of_tests = job.chips[0];
  harness::on_unknown_operator = [](const char* op) { keep(progress->unknown_op, op); };
}

[[noreturn]] void run_tests(const protocol::Job& job) {
  host::arm_guard();
  alarm(kSecondsForOneTest);
  if (!job.filter.empty()) GTEST_FLAG_SET(filter, job.filter);
  testing::InitGoogleTest();
  testing::UnitTest::GetInstance()->listeners().Append(new Reporter);
  [[maybe_unused]] const int status = RUN_ALL_TESTS();
  progress->is_finished = true;
  _exit(0);
}

void run_in_children(const protocol::Job& job) {
  for (;;) {
    const pid_t child = start_child();
    if (child == 0) run_tests(job);
    const std::string end = wait_for(child);
    if (progress->is_finished) return;
    if (end == "SIGKILL" || end == "SIGTERM" || end == "SIGINT") throw MachineError("its process got " + end);
    const std::string fate = end == "SIGALRM"
                                 ? "does not end in " + std::to_string(kSecondsForOneTest) + " seconds"
                             : end == crash::kExit ? "ends the process, or a sanitizer does"
                                                   : "crashes (" + end + ")";
    if (progress->name[0] == '\0') throw Error("its code outside the tests " + fate);
    TestResult result = running_test();
    result.verdict = TestResult::Verdict::failed;
    result.message = "the test " + fate;
    send(result);
    progress->name = progress->unknown_op = {};
  }
}

}  // namespace
}  // namespace infercheck::worker

int main() {
  using namespace infercheck;
  try {
    const protocol::Job job = worker::open_channel();
    worker::progress = &worker::make_shared_with_children<worker::Progress>();
    harness::place_program_near(job.test_file);
    worker::offer_operators(job);
    worker::load_library(job.library);
    worker::run_in_children(job);
    worker::send(protocol::Done{.disturbed = host::has_stalled()});
  } catch (const std::exception& error) {
    worker::send_failure(error);
  }
  _exit(0);
}
