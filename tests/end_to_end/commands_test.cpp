#include <set>

#include "law_case.h"
#include "sandbox.h"

namespace infercheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string kHalve =
    "y = x;\nif (IsUnknownRank(x)) return GRAPH_SUCCESS;\nif (x.IsScalar()) return "
    "GRAPH_FAILED;\ny.SetDim(0, x.GetDim(0) / 2);";

class Commands : public Sandbox {
 protected:
  Commands() { write("halve/halve.cpp", operator_source("Halve", kUnaryPorts, kHalve)); }
};

TEST_F(Commands, OurOwnOperatorsHaveNoFindingOfAnySeverity) {
  const RunResult report = report_of({"check", kOwnOperators}, 0);
  EXPECT_THAT(verdicts_of(report), IsEmpty());
  EXPECT_GE(report.operators.size(), 8U);
  for (const OperatorSummary& op : report.operators) EXPECT_TRUE(op.model && op.accepted > 0) << op.op;
}

TEST_F(Commands, TheRegressionCorpusPasses) {
  std::vector<std::string> arguments{"replay", "--src", kOwnOperators};
  for (const fs::path& file : fs::recursive_directory_iterator(kOwnOperators)) {
    if (file.extension() == ".cases") arguments.push_back(file);
  }
  arguments.emplace_back(INFERCHECK_SOURCE_DIR "/corpus/oracle/core.cases");
  const system::Completion completion = run(arguments);
  EXPECT_EQ(completion.status, 0) << completion.output << completion.errors;
  EXPECT_THAT(completion.output, EndsWith(" passed, 0 failed\n"));
}

TEST_F(Commands, AFindingHasAMinimalWitnessAndTheLineThatWroteTheDim) {
  const RunResult report = report_of({"check", "."}, 1);
  ASSERT_THAT(verdicts_of(report), ElementsAre("sound error"));
  const Finding& finding = report.findings[0];
  EXPECT_EQ(finding.witness, "Halve(x=float16[-1])");
  EXPECT_EQ(finding.twin, "Halve(x=float16[2])");
  EXPECT_EQ(finding.actual, "[0]");
  EXPECT_EQ(finding.expected, "covers [1]");
  EXPECT_EQ(finding.file, "halve/halve.cpp");
  EXPECT_EQ(finding.line, kBodyLine + 3);
}

TEST_F(Commands, TheReportIsTheSameForAnyNumberOfJobs) {
  write("a/a.cpp", operator_source("A", kUnaryPorts, "y = {100 / x.GetDim(1)};"));
  write(
      "b/b.cpp",
      operator_source("B", kBinaryPorts,
                      "if (x != *context->GetInputShape(1)) return GRAPH_FAILED;\n y = {x.GetShapeSize()};"));
  const RunResult serial = report_of({"check", ".", "-j", "1"}, 1);
  RunResult parallel = report_of({"check", ".", "-j", "3", "--rerun"}, 1);
  parallel.seconds = serial.seconds;
  EXPECT_GT(serial.findings.size(), 3U);
  EXPECT_EQ(protocol::to_json(serial), protocol::to_json(parallel));
}

TEST_F(Commands, CoverageListsEveryLineThatNeverRan) {
  write("dead/dead.cpp", operator_source("Dead", kUnaryPorts, R"(OP_CHECK_NULL_WITH_CONTEXT(context, &x);
    if (x.GetDimNum() > 99) {
      y.SetScalar();
      y.AppendDim(1);
      OP_CHECK_IF(x[0] == 1, OP_LOGE("Dead", "one"), return GRAPH_FAILED);
      y.AppendDim(2);
    }
    if (x.GetDimNum() != 98) {
      for (size_t axis = 99; axis < x.GetDimNum(); ++axis) {
        y.AppendDim(3);
      }
    }
    y = x;)"));
  for (const auto& [command, budget] : {std::pair("check", "--cases=500"), {"fuzz", "--time=0.5s"}}) {
    const RunResult report = report_of({command, "dead", "--coverage", budget}, 0);
    const std::vector<SourceLine>& lines = report.operators.at(0).lines_never_run;
    std::vector<int> numbers;
    numbers.reserve(lines.size());
    for (const SourceLine& line : lines) numbers.push_back(line.line - kBodyLine);
    ASSERT_EQ(numbers, std::vector({2, 3, 4, 5, 9})) << command << read("report.json");
    EXPECT_EQ(lines[0].text, "y.SetScalar();");
  }
}

TEST_F(Commands, FaultsOnNeighbouringLinesAreEachFound) {
  write("pair/pair.cpp", operator_source("Pair", kUnaryPorts, R"(if (x.GetDimNum() != 2) return GRAPH_FAILED;
    const auto half = [](int64_t dim) { return dim / 2; };
    y.SetDimNum(2);
    y.SetDim(0, half(x[0]));
    y.SetDim(1, half(x[1]));)"));
  for (const char* seed : {"1", "2"}) {
    const RunResult report = report_of({"check", "pair", "--law", "sound", "--cases=500", "--seed", seed}, 1);
    std::set<int> numbers;
    for (const Finding& finding : report.findings) numbers.insert(finding.line - kBodyLine);
    EXPECT_EQ(numbers, std::set({3, 4})) << read("report.json");
  }
}

TEST_F(Commands, AFindingNamesItsFunctionAndHasOneIdUnderCheckAndFuzz) {
  write("one/one.cpp",
        operator_source("One", kUnaryPorts, "y = x; if (x == gert::Shape({-1})) y.SetDim(0, -3);",
                        range_function("GetMax")));
  const RunResult checked = report_of({"check", "one", "--cases=500"}, 1);
  const RunResult fuzzed = report_of({"fuzz", "one", "--time=0.5s"}, 1);
  ASSERT_EQ(checked.findings.size(), 1U);
  ASSERT_EQ(fuzzed.findings.size(), 1U);
  EXPECT_EQ(checked.findings[0].function, "Infer");
  EXPECT_EQ(checked.findings[0].id, fuzzed.findings[0].id);
}

TEST_F(Commands, EachSilentRefusalIsShownAtItsOwnReturn) {
  write("mute/mute.cpp",
        operator_source("Mute", kUnaryPorts, R"(for (size_t axis = 0; axis < x.GetDimNum(); ++axis) {
      const int64_t dim = x[axis];
      if (axis == 0 && dim == -1) return GRAPH_FAILED;
      if (axis == 1 && dim == -1) return GRAPH_FAILED;
    }
    y = x;)"));
  std::set<int> numbers;
  for (const Finding& finding : report_of({"check", "mute", "--cases=500"}, 0).findings)
    numbers.insert(finding.line - kBodyLine);
  EXPECT_EQ(numbers, std::set({2, 3})) << read("report.json");
}

TEST_F(Commands, AModelOnlyWarnsADeeperNamesakeUnlessItIsNamed) {
  const std::string no_broadcast = operator_source("Add", kBinaryPorts, "y = x;");
  write("add/add.cpp", no_broadcast);
  write("drafts/add/add.cpp", no_broadcast);
  const auto verdicts = [&](const std::string& path, int status) {
    return verdicts_of(report_of({"check", path, "--law", "reference", "--cases", "500"}, status));
  };
  EXPECT_THAT(verdicts("add", 1), ElementsAre("reference error"));
  EXPECT_THAT(verdicts("drafts", 0), ElementsAre("reference warning"));
  write("infercheck.toml", "[operators.Add]\nfamily = \"broadcast\"\n");
  EXPECT_THAT(verdicts("drafts", 1), ElementsAre("reference error"));
}

TEST_F(Commands, WarningsGateOnlyWhenAsked) {
  write("same/same.cpp",
        operator_source("Same", kBinaryPorts,
                        "if (x != *context->GetInputShape(1)) return GRAPH_FAILED;\n y = x;"));
  EXPECT_EQ(run({"check", "same"}).status, 0);
  EXPECT_EQ(run({"check", "same", "--fail-on", "warning"}).status, 1);
}

TEST_F(Commands, FuzzFindsTheFaultAndKeepsACorpus) {
  const RunResult report = report_of({"fuzz", ".", "--time", "0.5s", "--corpus", "kept"}, 1);
  EXPECT_THAT(verdicts_of(report), ElementsAre("sound error"));
  EXPECT_GT(report.operators.at(0).cases, 0U);
  EXPECT_THAT(read("kept/halve/Halve.corpus"), HasSubstr("Halve(x="));
}

TEST_F(Commands, InferPrintsTheAnswerOrTheReason) {
  EXPECT_EQ(run({"infer", "Halve(x=float16[6,3])"}).output, "[3,3]\n");
  EXPECT_EQ(run({"infer", "--src", kOwnOperators, "Add(x1=float16[2,-1], x2=float16[3])"}).output,
            "float16[2,3]\n");
  EXPECT_THAT(run({"infer", "--src", kOwnOperators, "Add(x1=float16[2], x2=float16[3])"}).output,
              AllOf(StartsWith("reject: "), HasSubstr("x2")));
  EXPECT_EQ(run({"infer", "--reference", "Add(x1=float16[2,-1], x2=float16[3])"}).output, "float16[2,3]\n");
  EXPECT_THAT(run({"infer", "--reference", "Add(x1=float16[2], x2=float16[3])"}).output,
              StartsWith("reject: breaks C"));
}

TEST_F(Commands, ReplayHoldsACaseToItsExpectationOrElseToTheLaws) {
  write("mine.txt",
        "Halve(x=float16[4]) -> [2]\nHalve(x=float16[4]) -> [3]\n# a "
        "comment\nHalve(x=float16[-1])\nHalve(x=float16[-2])\n");
  const system::Completion completion = run({"replay", "--src", ".", "mine.txt"});
  EXPECT_EQ(completion.status, 1);
  EXPECT_THAT(completion.output, AllOf(HasSubstr("mine.txt:2: error"), HasSubstr("mine.txt:4: error"),
                                       HasSubstr("[sound]"), EndsWith("2 passed, 2 failed\n")));
}

TEST_F(Commands, CheckEnforcesTheTreesCaseFiles) {
  write("halve/halve.cases", "Halve(x=float16[4]) -> [2]\nHalve(x=float16[5]) -> reject\n");
  const RunResult report = report_of({"check", "."}, 1);
  ASSERT_THAT(verdicts_of(report), ElementsAre("expectation error", "sound error"));
  EXPECT_EQ(report.findings[0].file, "halve/halve.cases");
  EXPECT_EQ(report.findings[0].line, 2);
}

TEST_F(Commands, ListShowsSignaturesAndAnAcceptedCase) {
  EXPECT_THAT(run({"list", "."}).output, AllOf(HasSubstr("Halve(x) -> y"), HasSubstr("halve/halve.cpp")));
  EXPECT_THAT(run({"list", ".", "--op", "Halve"}).output, HasSubstr("Halve(x=float16[2,3])"));
}

TEST_F(Commands, BadInputIsNamedAndExitsWithTwo) {
  write("bad.txt", "\nHalve(x=float16[4,)\n");
  fs::create_directory(folder / "empty");
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"replay", "--src", ".", "bad.txt"}, "bad.txt:2:19: "},
      {{"replay", "--src", ".", "absent.txt"}, "absent.txt"},
      {{"infer", "--src", ".", "Half(x=float16[4])"}, "did you mean 'Halve'?"},
      {{"infer", "--src", ".", "Halve(xx=float16[4])"}, "did you mean 'x'?"},
      {{"infer", "--reference", "Ad(x1=float16[4])"}, "did you mean 'Add'?"},
      {{"check", ".", "--op", "Hlave"}, "did you mean 'Halve'?"},
      {{"check", "empty"}, "no operator found"},
      {{"check", "nowhere"}, "nowhere"},
      {{"check", "--cases", "-3"}, "--cases"},
      {{"fuzz", "--time", "soon"}, "--time"},
      {{}, "command"},
  };
  for (const auto& [arguments, cause] : mistakes) {
    const system::Completion completion = run(arguments);
    EXPECT_EQ(completion.status, 2) << cause;
    EXPECT_THAT(completion.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace infercheck
