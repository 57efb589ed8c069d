#include <csignal>
#include <map>

#include "sandbox.h"

namespace infercheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Misdeed {
  std::string code;
  /// The kind of crash; empty if the function still gives its answer.
  std::string crash;
};

/// The loops that allocate or fork have bounds, in case the guard ever fails to stop them.
const std::vector<Misdeed> kMisdeeds = {
    {"exit(0);", "exit"},
    {"abort();", "abort"},
    {"raise(SIGKILL);", "SIGKILL"},
    {"raise(SIGINT);", "SIGINT"},
    {"kill(0, SIGTERM);", "SIGTERM"},
    {"throw 1;", "exception"},
    {"Infer(context); y.AppendDim(1);", "stack-overflow"},
    {"for (volatile int i = 0; i == 0;) {}", "hang"},
    {"std::vector<std::vector<int64_t>> lists(200, {1}); lists[100].data()[8] = 1;", "heap-buffer-overflow"},
    {"sleep(1000);", "stall"},
    {"usleep(900000);", ""},
    {"for (int i = 0; i < 1024; ++i) close(i);", ""},
    {"if (fork() == 0) _exit(0);", "new-process"},
    {R"(for (int i = 0; i < 100000; ++i) puts("{\"kind\": 1}"); fflush(stdout);)", ""},
    {"std::string s(1, 'x'); for (int i = 0; i < 28; ++i) s += s;", "out-of-memory"},
    {"for (int i = 0; i < 100; ++i) std::string(1 << 20, 'x');", ""},
    {"for (int i = 0; i < 100; ++i) (void)calloc(1 << 20, 1);", "out-of-memory"},
    {"(void)realloc(malloc(1), 1L << 40);", "out-of-memory"},
    {"for (int i = 0; i < 100; ++i) mmap(0, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);",
     "out-of-memory"},
    {"pthread_t t; pthread_create(&t, 0, [](void* p) { return *(void* volatile*)p; }, 0); pthread_join(t, "
     "0);",
     "SIGSEGV"},
};

class Unruly : public Sandbox {
 protected:
  void put(const std::string& file, const std::string& op, const std::string& body,
           const std::string& after = "") const {
    write(file, "#include <pthread.h>\n#include <signal.h>\n#include <sys/mman.h>\n#include <unistd.h>\n" +
                    operator_source(op, kUnaryPorts, "y = x;\n" + body) + after);
  }

  /// The misdeed is done for tensors of rank 3.
  void put_at_rank_3(const std::string& file, const std::string& op, const std::string& misdeed) const {
    put(file, op, "if (x.GetDimNum() == 3) { " + misdeed + " }");
  }

  /// `detail: message` of each finding, by operator.
  static std::map<std::string, std::vector<std::string>> findings_by_operator(const RunResult& run) {
    std::map<std::string, std::vector<std::string>> found;
    for (const Finding& finding : run.findings)
      found[finding.op].push_back(detail_of(finding.cause) + ": " + finding.message);
    return found;
  }
};

TEST_F(Unruly, EachMisdeedIsAnAnswerAndTheNextCaseStillRuns) {
  std::string body;
  std::string cases;
  std::vector<std::string> expected;
  for (std::size_t i = 0; i < kMisdeeds.size(); ++i) {
    const std::string size = std::to_string(i);
    body += "if (x[0] == " + size + ") { " + kMisdeeds[i].code + " }\n";
    cases.append("Op(x=float16[").append(size).append("]) -> [").append(size).append("]\n");
    if (!kMisdeeds[i].crash.empty()) expected.push_back("crash: " + kMisdeeds[i].crash);
  }
  put("op.cpp", "Op", body);
  write("all.txt", cases);
  const system::Completion replayed = run({"replay", "--src", ".", "all.txt"});
  EXPECT_EQ(replayed.status, 1);
  std::vector<std::string> crashes;
  for (const CaseLine& line : split_case_file("", replayed.output)) {
    if (line.text.starts_with("  actual ")) crashes.push_back(line.text.substr(line.text.find("crash")));
  }
  EXPECT_THAT(crashes, testing::UnorderedElementsAreArray(expected));
  EXPECT_THAT(replayed.output, HasSubstr(std::to_string(kMisdeeds.size() - expected.size()) + " passed, " +
                                         std::to_string(expected.size()) + " failed"));
  EXPECT_EQ(run({"infer", "--src", ".", "Op(x=float16[2])"}).output, "crash: SIGKILL\n");
}

TEST_F(Unruly, ACrashThatDoesNotRecurStillFailsItsCase) {
  put("op.cpp", "Op", "static int calls = 0;\nif (calls++ == 0) abort();");
  write("one.txt", "Op(x=float16[2])\n");
  EXPECT_EQ(run({"replay", "--src", ".", "one.txt"}).status, 1);
}

TEST_F(Unruly, TheCallersLimitsAndSignalsChangeNoAnswer) {
  put("op.cpp", "Op", "Infer(context); y.AppendDim(1);");
  put("broken.cpp", "Broken", "nonsense");
  const auto infer = [&](const std::string& text) {
    const std::string script =
        "ulimit -s $(ulimit -Hs); exec env --ignore-signal=CHLD \"$0\" infer --src . \"$1\" 2>&1";
    const std::string program = INFERCHECK_BINARY_DIR "/bin/infercheck";
    return system::run({.arguments = {"sh", "-c", script, program, text},
                        .directory = folder,
                        .environment = {"INFERCHECK_CACHE_DIR=" INFERCHECK_BINARY_DIR "/test-cache"}})
        .output;
  };
  EXPECT_EQ(infer("Op(x=float16[1])"), "crash: stack-overflow\n");
  EXPECT_THAT(infer("Broken(x=float16[1])"), HasSubstr("does not compile"));
}

TEST_F(Unruly, ASearchGoesOnAndOtherOperatorsAreUnaffected) {
  put("right.cpp", "Right", "");
  put_at_rank_3("kills.cpp", "Kills", "raise(SIGKILL);");
  put_at_rank_3("sleeps.cpp", "Sleeps", "sleep(9);");
  put("closes.cpp", "Closes", "for (int i = 0; i < 128; ++i) close(i);\nif (x.GetDimNum() == 3) throw 1;");
  const RunResult checked = report_of({"check", ".", "--cases", "200"}, 1);
  auto found = findings_by_operator(checked);
  EXPECT_THAT(found["Right"], IsEmpty());
  EXPECT_THAT(found["Kills"], ElementsAre(HasSubstr("SIGKILL")));
  EXPECT_THAT(found["Sleeps"], ElementsAre(HasSubstr("stall")));
  EXPECT_THAT(found["Closes"], ElementsAre(HasSubstr("exception")));
  for (const OperatorSummary& op : checked.operators)
    EXPECT_TRUE(op.op == "Kills" || op.cases >= 200) << op.op;

  put("old/sleeps.cpp", "Sleeps", "");
  EXPECT_THAT(run({"diff", "old", "sleeps.cpp", "--cases", "200"}).output, HasSubstr("newly crashing"));
}

TEST_F(Unruly, BenchNamesTheCaseThatItCannotTime) {
  put_at_rank_3("op.cpp", "Op", "raise(SIGKILL);");
  write("op.cases", "Op(x=float16[1,2,3])\nOp(x=float16[4])\n");
  const RunResult timed = report_of({"bench", "."}, 0);
  EXPECT_EQ(timed.latencies.at(0).call, "Op(x=float16[4])");
  EXPECT_THAT(timed.operators.at(0).remarks, Contains(HasSubstr("(SIGKILL) on Op(x=float16[1,2,3])")));
}

TEST_F(Unruly, WhatFailsWhileLoadingIsUnchecked) {
  const std::map<std::string, Misdeed> initialisers = {
      {"Crashes", {"*(volatile int*)0 = 1;", "a static initialiser fails: null-dereference"}},
      {"Throws", {"throw 1;", "a static initialiser fails"}},
      {"Hangs", {"for (volatile int i = 0; i == 0;) {}", "a static initialiser fails: hang"}},
      {"Frees",
       {"void* volatile p = malloc(1); free(p); free(p);", "a static initialiser fails: double-free"}},
      {"Stops", {"raise(SIGTERM);", "status 1"}}};
  for (const auto& [op, misdeed] : initialisers)
    put(op + ".cpp", op, "", "static int unused = [] { " + misdeed.code + " return 0; }();");
  put("exits.cpp", "Exits", "",
      "#include \"register/op_def_registry.h\"\nnamespace ops {\n"
      "struct Exits : OpDef { Exits(const char* name) : OpDef(name) { exit(0); } };\nOP_ADD(Exits);\n}");
  put("right.cpp", "Right", "");
  auto found = findings_by_operator(report_of({"check", ".", "--cases", "200"}, 1));
  for (const auto& [op, misdeed] : initialisers)
    EXPECT_THAT(found[op], ElementsAre(HasSubstr(misdeed.crash)));
  EXPECT_THAT(found["Exits"], ElementsAre(HasSubstr("its OpDef fails: exit")));
  EXPECT_THAT(found["Right"], IsEmpty());
  EXPECT_EQ(run({"infer", "--src", "exits.cpp", "Exits(x=float16[1])"}).status, 2);
}

// The one test that waits for the clock.
TEST_F(Unruly, ALoopWithNoEdgesIsReportedThoughTheBudgetEndsFirst) {
  put_at_rank_3("op.cpp", "Op", "for (;;) puts(\"x\");");
  const system::Completion fuzzed = run({"fuzz", ".", "--time", "0.2s", "-j", "1"});
  EXPECT_NE(fuzzed.status, 0);
  EXPECT_THAT(fuzzed.output, HasSubstr("blocks without returning"));
}

bool is_alive(const std::string& process) try {
  return system::read_bytes("/proc/" + process + "/stat").find(") Z") == std::string::npos;
} catch (const Error&) {
  return false;
}

TEST_F(Unruly, NoWorkerOutlivesTheCommand) {
  const std::string file = folder / "processes";
  put("op.cpp", "Op",
      "FILE* out = fopen(getenv(\"PROCESSES\"), \"w\");\nfprintf(out, \"%d\\n%d\\n\", getpid(), getppid());\n"
      "fclose(out);\nraise(SIGSTOP);");
  const std::string script =
      "rm -f processes; (until [ -s processes ]; do sleep 0.02; done; kill -$0 $$) & exec \"$@\"";
  const std::string build = INFERCHECK_BINARY_DIR;
  for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP}) {
    const system::Completion ended =
        system::run({.arguments = {"sh", "-c", script, std::to_string(signal), "env", "--default-signal",
                                   build + "/bin/infercheck", "check", "."},
                     .directory = folder,
                     .environment = {"PROCESSES=" + file, "INFERCHECK_CACHE_DIR=" + build + "/test-cache"},
                     .timeout_seconds = 120});
    EXPECT_EQ(ended.status, signal == SIGTERM || signal == SIGINT ? 2 : 128 + signal);
    for (const CaseLine& process : split_case_file("", read("processes"))) {
      for (int tries = 0; tries < 500 && is_alive(process.text); ++tries) usleep(10'000);
      EXPECT_FALSE(is_alive(process.text)) << "signal " << signal;
    }
  }
}

}  // namespace
}  // namespace infercheck
