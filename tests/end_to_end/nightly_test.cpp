#include "sandbox.h"

namespace infercheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

const std::string kCorpusHeader = "# infercheck corpus 1\n";
const std::string kHalvesUnknowns =
    "y = x;\nif (x.GetDimNum() == 2 && x.GetDim(1) < 9) y.SetDim(1, x.GetDim(1) / 2);";

/// No search finds the one size that this fails on, so only a saved witness can show it.
const std::string kFailsOnOneSize =
    "y = x;\nchar text[32];\nsnprintf(text, sizeof text, \"%lx\", x.GetDimNum() == 1 ? x.GetDim(0) : 0L);\n"
    "if (strcmp(text, \"bead5\") == 0) y.SetDim(0, -7);";
const std::string kSavedWitness = "Op(x=float16[781013])\t# law: well-formed\n";

class Nightly : public Sandbox {
 protected:
  void write_operator(const std::string& body) const {
    write("op.cpp", operator_source("Op", kUnaryPorts, body));
  }

  RunResult fuzz(int status) const {
    return report_of({"fuzz", ".", "--time", "0.4s", "-j", "1", "--corpus", "kept", "--fail-on", "warning"},
                     status);
  }

  /// Starts a long run, and signals it once it has saved a finding.
  system::Completion signal_long_run(const std::string& signal) const {
    const std::string script =
        "\"$0\" fuzz . --time 10m -j 1 --corpus kept --json report.json --cache-dir \"$1\" &\n"
        "until [ -e kept/Op.findings ]; do sleep 0.02; done\n"
        "kill -s \"$2\" $!; wait $!";
    const std::string build = INFERCHECK_BINARY_DIR;
    return system::run(
        {.arguments = {"sh", "-c", script, build + "/bin/infercheck", build + "/test-cache", signal},
         .directory = folder,
         .timeout_seconds = 120});
  }
};

TEST_F(Nightly, ASavedFindingIsReportedUntilItIsFixedAndThenBecomesASeed) {
  write_operator(kFailsOnOneSize);
  EXPECT_THAT(fuzz(0).operators.at(0).fuzz_progress, Not(IsEmpty()));
  write("kept/Op.findings", kCorpusHeader + kSavedWitness);
  EXPECT_THAT(verdicts_of(fuzz(1)), ElementsAre("well-formed warning"));
  EXPECT_EQ(read("kept/Op.findings"), kCorpusHeader + kSavedWitness);

  write_operator("y = x;");
  fuzz(0);
  EXPECT_EQ(read("kept/Op.findings"), kCorpusHeader);
}

TEST_F(Nightly, AKilledRunHasAlreadySavedItsFinding) {
  write_operator(kHalvesUnknowns);
  EXPECT_EQ(signal_long_run("KILL").status, 128 + 9);
  EXPECT_THAT(read("kept/Op.findings"), AllOf(StartsWith(kCorpusHeader), HasSubstr("# law: sound")));
  EXPECT_EQ(run({"replay", "--src", ".", "kept/Op.findings"}).status, 1);
}

TEST_F(Nightly, AnInterruptedRunPrintsAndWritesWhatItFound) {
  write_operator(kHalvesUnknowns);
  const system::Completion completion = signal_long_run("TERM");
  EXPECT_EQ(completion.status, 2);
  EXPECT_THAT(completion.output, HasSubstr("[sound]"));
  EXPECT_THAT(completion.errors, HasSubstr("interrupted"));
  EXPECT_THAT(protocol::parse_run(read("report.json")).findings, Not(IsEmpty()));
}

TEST_F(Nightly, ACorpusThatCannotBeWrittenCostsNoFinding) {
  write_operator(kHalvesUnknowns);
  write("kept", "a file where the folder should be");
  const RunResult report = fuzz(2);
  EXPECT_THAT(verdicts_of(report), ElementsAre("sound error"));
  EXPECT_THAT(report.problems, ElementsAre(HasSubstr("cannot write")));
}

TEST_F(Nightly, TheCorpusIsMinimisedButKeepsWhatItCannotRead) {
  write_operator("y = x;");
  std::string lines = kCorpusHeader + "# a note\nOp(former_name=float16[3])\n";
  for (int size = 1000; size < 1100; ++size) lines += "Op(x=float16[" + std::to_string(size) + "])\n";
  write("kept/Op.corpus", lines);
  fuzz(0);
  EXPECT_THAT(read("kept/Op.corpus"),
              AllOf(StartsWith(kCorpusHeader + "# a note\n"), HasSubstr("former_name"), HasSubstr("Op(x="),
                    Not(HasSubstr("[1050]"))));
}

TEST_F(Nightly, ANewerCorpusIsRefusedAndLeftAlone) {
  write_operator("y = x;");
  write("kept/Op.corpus", "# infercheck corpus 2\n");
  const system::Completion completion = run({"fuzz", ".", "--corpus", "kept"});
  EXPECT_EQ(completion.status, 2);
  EXPECT_THAT(completion.errors, HasSubstr("corpus version 2"));
  EXPECT_EQ(read("kept/Op.corpus"), "# infercheck corpus 2\n");
}

TEST_F(Nightly, AnOperatorThatTheBudgetDoesNotReachDoesNotPass) {
  const RunResult report =
      report_of({"fuzz", kOwnOperators, "--time", "0.001s", "-j", "1", "--op", "Concat*"}, 2);
  EXPECT_THAT(report.problems, ElementsAre(HasSubstr("too small")));
  EXPECT_THAT(verdicts_of(report), testing::Contains("checked error"));
}

TEST_F(Nightly, AnExportedFuzzerStandsAloneAndSavesTheCaseThatFails) {
  write_operator(kHalvesUnknowns);
  write("sound.cpp", operator_source("Sound", kUnaryPorts, "y = x;"));
  ASSERT_EQ(run({"export", ".", "--out", "out"}).status, 0);
  EXPECT_THAT(read("out/Op_fuzzer_seed_corpus.zip"), StartsWith("PK"));
  const auto start = [&](const std::vector<std::string>& arguments) {
    return system::run({.arguments = arguments, .directory = folder / "out"});
  };
  const system::Completion clean =
      start({"./Sound_fuzzer", "-seed=1", "-runs=2000", "Sound_fuzzer_seed_corpus"});
  EXPECT_EQ(clean.status, 0);
  EXPECT_THAT(clean.errors, HasSubstr("Done 2000 runs"));

  const system::Completion failed =
      start({"./Op_fuzzer", "-seed=1", "-runs=100000", "-exact_artifact_path=crash"});
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.errors, AllOf(HasSubstr("[sound]"), HasSubstr("Op(x="), HasSubstr("op.cpp:")));
  EXPECT_THAT(start({"./Op_fuzzer", "crash"}).errors, HasSubstr("[sound]"));
  EXPECT_EQ(run({"replay", "--src", ".", "out/crash"}).status, 1);
  EXPECT_THAT(start({"ldd", "./Op_fuzzer"}).output, AllOf(HasSubstr("libc.so"), Not(HasSubstr("libfmt"))));
}

}  // namespace
}  // namespace infercheck
