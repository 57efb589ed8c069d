#include "law_case.h"

// Every command gives a fault the same severity, and says why.
namespace infercheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using OneVerdict = Sandbox;

const std::string kTwoOutputs = kUnaryPorts + ".OUTPUT(mask, TensorType({DT_FLOAT}))";

TEST_F(OneVerdict, ARaisedFindingSaysWhyAndFailsFromTheCorpus) {
  write("op.cpp", operator_source("Op", kTwoOutputs, "y = x;"));
  const RunResult report =
      report_of({"fuzz", ".", "--time", "0.2", "--corpus", "corpus", "--html", "page.html"}, 1);
  ASSERT_THAT(verdicts_of(report), ElementsAre("well-formed error"));
  const std::string& why = report.findings[0].why;
  EXPECT_THAT(why, HasSubstr("(every-case)"));
  EXPECT_THAT(run({"explain", report.findings[0].id}).output, HasSubstr(why));
  const system::Completion replay = run({"replay", "--src", ".", "corpus/Op.findings"});
  EXPECT_EQ(replay.status, 1);
  EXPECT_THAT(replay.output, HasSubstr(why));
}

TEST_F(OneVerdict, AnErrorThatNeedsAStoredAnswerStillFailsOnceSaved) {
  write("op.cpp",
        operator_source("Op", kBinaryPorts,
                        "y = IsUnknownShape(x) || IsUnknownRank(x) ? *context->GetInputShape(1) : x;"));
  report_of({"check", "."}, 0);
  write("Op.cases", "Op(x1=float16[4], x2=float16[5]) -> [4]\n");
  ASSERT_EQ(run({"save", report_of({"check", "."}, 1).findings.at(0).id}).status, 0);
  EXPECT_THAT(run({"replay", "--src", ".", "Op.cases"}).output, HasSubstr("1 passed, 1 failed"));
}

TEST_F(OneVerdict, ANamesakeThatPassesCheckDoesNotAbortItsFuzzer) {
  const std::string narrow = operator_source(
      "Add", kBinaryPorts,
      "if (IsUnknownShape(x) || IsUnknownRank(x) || IsUnknownShape(*context->GetInputShape(1)) || "
      "IsUnknownRank(*context->GetInputShape(1))) SetUnknownRank(y);\n"
      "else if (x == *context->GetInputShape(1)) y = x;\nelse return GRAPH_FAILED;");
  write("experimental/add/op.cpp", narrow);
  const auto fuzz = [&] {
    EXPECT_EQ(run({"export", "experimental", "--out", "out"}).status, 0);
    return system::run(
               {.arguments = {folder / "out/Add_fuzzer", "-runs=20000", "-seed=1"}, .directory = folder})
        .status;
  };
  report_of({"check", "experimental"}, 1);
  EXPECT_NE(fuzz(), 0);

  write("add/op.cpp", narrow);
  const RunResult report = report_of({"check", "experimental", "--law", "reference"}, 0);
  EXPECT_THAT(report.findings.at(0).why, HasSubstr("add/op.cpp (namesake)"));
  report_of({"check", "experimental"}, 0);
  EXPECT_EQ(fuzz(), 0);
}

TEST_F(OneVerdict, ACrashIsAsGraveWhenItTakesItsProcessAlong) {
  const std::string ports =
      ".DYNAMIC_INPUT(x, TensorType({DT_FLOAT})).DYNAMIC_OUTPUT(y, TensorType({DT_FLOAT}))";
  write("cases.txt", "Op(x=(float32[1]), out.y=3)\n");
  for (const char* crash : {"abort();", "void* volatile p = malloc(8); free(p); free(p);"}) {
    write("op.cpp", operator_source("Op", ports, crash));
    const system::Completion replay = run({"replay", "--src", ".", "cases.txt"});
    EXPECT_EQ(replay.status, 0) << replay.errors;
    EXPECT_THAT(replay.output, HasSubstr("(impossible-call)")) << crash;
  }
}

}  // namespace
}  // namespace infercheck
