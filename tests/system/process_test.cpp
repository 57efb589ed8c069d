#include "tool/system/process.h"

#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "core/error.h"
#include "tool/system/descriptor.h"
#include "tool/system/installation.h"
#include "tool/system/parallel.h"

namespace infercheck::system {
namespace {

using testing::ElementsAre;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::ThrowsMessage;

Command script(const std::string& text) { return {.arguments = {"sh", "-c", text}}; }

TEST(Process, GivesStatusAndBothStreams) {
  Command command = script("pwd; echo $WORD >&2; exit 3");
  command.directory = "/";
  command.environment = {"WORD=a=b"};
  const Completion done = run(command);
  EXPECT_EQ(done.status, 3);
  EXPECT_EQ(done.output, "/\n");
  EXPECT_EQ(done.errors, "a=b\n");
  EXPECT_EQ(run(script("kill -KILL $$")).status, 128 + SIGKILL);
}

TEST(Process, ArgumentsStayText) {
  EXPECT_EQ(run({.arguments = {"echo", "$HOME 'a' \"中\" *"}}).output, "$HOME 'a' \"中\" *\n");
}

TEST(Process, LargeInputNeitherBlocksNorBreaksAPipe) {
  const std::string input(3'000'000, 'x');
  EXPECT_EQ(run({.arguments = {"cat"}, .input = input}).output, input);
  EXPECT_EQ(run({.arguments = {"true"}, .input = input}).status, 0);
}

TEST(Process, OnlyCompleteLinesAreDelivered) {
  std::vector<std::string> lines;
  Command command = script(R"(printf 'a\n\nb'; sleep 0.01; printf 'c\ncut')");
  command.on_line = [&](std::string_view line) { lines.emplace_back(line); };
  EXPECT_EQ(run(command).output, "");
  EXPECT_THAT(lines, ElementsAre("a", "", "bc"));
}

TEST(Process, AMissingProgramIsNamed) {
  EXPECT_THAT([] { run({.arguments = {"no-such-program"}}); },
              ThrowsMessage<Error>(HasSubstr("no-such-program")));
}

TEST(Process, ATimeLimitStopsIt) {
  const Completion done = run({.arguments = {"sleep", "60"}, .timeout_seconds = 0.01});
  EXPECT_TRUE(done.timed_out);
  EXPECT_EQ(done.status, 128 + SIGKILL);
}

TEST(Process, InheritsNoStrayDescriptor) {
  const Descriptor stray(dup2(STDERR_FILENO, 77));
  EXPECT_EQ(run(script("test -e /proc/self/fd/77")).status, 1);
}

TEST(Process, DiesWithUs) {
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  const pid_t parent = fork();
  if (parent == 0) {
    Command command = script("echo; exec sleep 20");
    command.on_line = [](std::string_view) { _exit(0); };
    run(command);
    _exit(1);
  }
  waitpid(parent, nullptr, 0);
  int status = 0;
  ASSERT_GT(wait(&status), 0);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
}

[[noreturn]] void interrupt_a_running_program() {
  stop_gently_on_signal();
  const int status = run(script("kill -INT $PPID; exec sleep 20")).status;
  _exit(interrupted() && run(script("true")).status == 0 ? status : 0);
}

TEST(Process, ASignalStopsRunningProgramsButNotUs) {
  EXPECT_EXIT(interrupt_a_running_program(), ExitedWithCode(128 + SIGTERM), "");
}

TEST(Parallel, CallsEachIndexOnce) {
  std::vector<std::atomic<int>> calls(1000);
  parallel_for(calls.size(), 4, [&](std::size_t i) { ++calls[i]; });
  for (const auto& count : calls) EXPECT_EQ(count, 1);
}

TEST(Parallel, RethrowsAndStartsNoMore) {
  std::atomic<int> calls = 0;
  const auto fail = [&](std::size_t) {
    ++calls;
    throw Error("first");
  };
  EXPECT_THAT([&] { parallel_for(1000, 3, fail); }, ThrowsMessage<Error>(HasSubstr("first")));
  EXPECT_LE(calls, 3);
}

TEST(Installation, FindsItsFilesAndTools) {
  EXPECT_TRUE(fs::exists(share_dir() / "host/instrument.rsp"));
  EXPECT_THAT(run({.arguments = {toolchain().compiler, "--version"}}).output, HasSubstr("clang"));
  EXPECT_THAT(run({.arguments = {toolchain().linker, "--version"}}).output, HasSubstr("LLD"));
}

[[noreturn]] void look_for_a_wrong_compiler() try {
  setenv("INFERCHECK_CLANG", "true", 1);
  toolchain();
  _exit(0);
} catch (const Error& error) {
  std::fputs(error.what(), stderr);
  _exit(2);
}

TEST(Installation, AWrongCompilerGetsAdvice) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(look_for_a_wrong_compiler(), ExitedWithCode(2), "not Clang 22 or later.*apt install clang-");
}

}  // namespace
}  // namespace infercheck::system
