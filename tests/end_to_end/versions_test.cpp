#include "sandbox.h"

namespace infercheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

class Versions : public Sandbox {
 protected:
  void write_versions(const std::string& before, const std::string& after) const {
    write("old/op.cpp", operator_source("Op", kUnaryPorts, before));
    write("new/op.cpp", operator_source("Op", kUnaryPorts, after));
  }

  DiffResult diff(int status, std::vector<std::string> arguments = {"old", "new"}) const {
    arguments.insert(arguments.begin(), {"diff", "--cases", "20000", "--json", "diff.json"});
    const system::Completion completion = run(arguments);
    EXPECT_EQ(completion.status, status) << completion.output << completion.errors;
    return protocol::parse_diff(read("diff.json"));
  }

  static std::vector<std::string> told(const DiffResult& result) {
    std::vector<std::string> lines;
    lines.reserve(result.differences.size());
    for (const Difference& it : result.differences)
      lines.push_back(std::string(name_of(it.kind)) + ": " + (it.witness.empty() ? it.op : it.witness));
    return lines;
  }
};

TEST_F(Versions, AFormulaChangedBehindANarrowConditionIsFound) {
  write_versions("y = x;",
                 "y = x;\nif (x.GetDimNum() == 2 && x.GetDim(0) == 4099 && x.GetDim(1) == 77) y[1] = 78;");
  const DiffResult result = diff(1);
  ASSERT_THAT(told(result), ElementsAre("changed shape: Op(x=float16[4099,77])"));
  EXPECT_EQ(result.differences[0].old_answer, "[4099,77]");
  EXPECT_EQ(result.differences[0].new_answer, "[4099,78]");
  EXPECT_EQ(result.differences[0].line, kBodyLine + 1);
  EXPECT_THAT(told(diff(1, {"new", "old"})), ElementsAre("changed shape: Op(x=float16[4099,77])"));
}

TEST_F(Versions, ANarrowConditionOnUnknownDimsIsFoundInEitherVersion) {
  write_versions("y = x;",
                 "y = x;\nif (x.GetDimNum() == 4 && x[0] == 3 * 37 && x[1] == -1 && x[2] == 7 * 77 && x[3] "
                 "== -1) y[0] = 1;");
  for (const std::vector<std::string>& trees : {std::vector<std::string>{"old", "new"}, {"new", "old"}})
    EXPECT_THAT(told(diff(1, trees)), ElementsAre("changed shape: Op(x=float16[111,-1,539,-1])"));
}

TEST_F(Versions, ARefactoringIsSilentEvenIfItMovesAnAbsurdOverflow) {
  write_versions("y = x;\nif (x.GetDimNum() > 0 && x[0] > 0) y[0] = (x[0] + 7) / 8;",
                 "for (size_t i = 0; i < x.GetDimNum(); ++i)\n"
                 "  y.AppendDim(i > 0 || x[i] <= 0 ? x[i] : (x[i] - 1) / 8 + 1);");
  const DiffResult result = diff(0);
  EXPECT_THAT(told(result), IsEmpty());
  EXPECT_GE(result.operators.at(0).cases, 20000U);
}

TEST_F(Versions, DifferencesAreGroupedByKind) {
  write_versions(
      "y = x;\nif (x.GetDimNum() == 1 && x[0] == 5) return GRAPH_FAILED;\n"
      "if (x.GetDimNum() == 1 && x[0] == 6) y[0] = -1;",
      "y = x;\nif (x.GetDimNum() != 1) return GRAPH_SUCCESS;\nif (x[0] == 7) return GRAPH_FAILED;\n"
      "if (x[0] == 8) y[0] = -1;\nif (x[0] == 9) abort();\n"
      "if (x[0] == 10) { void* volatile twice = malloc(1); free(twice); free(twice); }");
  const system::Completion completion = run({"diff", "old", "new", "--cases", "2000", "--json", "diff.json"});
  EXPECT_THAT(told(protocol::parse_diff(read("diff.json"))),
              IsSupersetOf({"newly accepted: Op(x=float16[5])", "more precise: Op(x=float16[6])",
                            "newly rejected: Op(x=float16[7])", "less precise: Op(x=float16[8])",
                            "newly crashing: Op(x=float16[9])", "newly crashing: Op(x=float16[10])"}));
  EXPECT_THAT(completion.output, HasSubstr("newly rejected (1):"));
}

TEST_F(Versions, CasesAreCarriedAcrossAChangedSignatureByName) {
  const std::string body = "y = {*context->GetAttrs()->GetInt(0)};";
  write("old/op.cpp", operator_source("Op", kUnaryPorts + ".ATTR(n, Int, 1)", body));
  write("new/op.cpp", operator_source("Op", kUnaryPorts + ".ATTR(n, Int, 2).ATTR(m, Int, 0)", body));
  write("old/gone.cpp", operator_source("Gone", kUnaryPorts, "y = x;"));
  write("new/come.cpp", operator_source("Come", kUnaryPorts, "y = x;"));
  EXPECT_THAT(told(diff(1)),
              ElementsAre("added operator: Come", "removed operator: Gone", "changed signature: Op",
                          AllOf(HasSubstr("changed shape: Op(x="), testing::EndsWith("])"))));
}

TEST_F(Versions, WhatNoLongerBuildsFailsAndWhatNeverDidIsNamed) {
  write_versions("y = x;", "nonsense");
  EXPECT_THAT(diff(2).problems, Contains(HasSubstr("Op was not compared: the new version does not compile")));
  write_versions("nonsense", "nonsense");
  const DiffResult result = diff(0);
  EXPECT_THAT(result.operators, IsEmpty());
  EXPECT_THAT(result.notes, Contains(HasSubstr("Op was not compared: the old version does not compile")));
}

TEST_F(Versions, OnlyTheChosenKindsFailInEveryFormat) {
  write_versions("y = x;", "y = x;\nif (x.IsScalar()) return GRAPH_FAILED;");
  EXPECT_THAT(told(diff(0, {"old", "new", "--fail-on", "changed-shape,less-precise", "--junit", "a.xml"})),
              ElementsAre("newly rejected: Op(x=float16[])"));
  EXPECT_THAT(read("a.xml"), testing::Not(HasSubstr("<failure")));
  diff(1, {"old", "new", "--fail-on", "newly-rejected", "--junit", "a.xml", "--markdown", "a.md", "--sarif",
           "a.sarif", "--html", "a.html"});
  EXPECT_THAT(read("a.xml"), HasSubstr("<failure"));
  for (const char* file : {"a.xml", "a.md", "a.sarif", "a.html"})
    EXPECT_THAT(read(file), HasSubstr("Op(x=float16[])"));
  EXPECT_THAT(run({"diff", "old", "new", "--fail-on", "changed-shap"}).errors, HasSubstr("'changed-shape'?"));
}

TEST_F(Versions, ACompanionThatDoesNotBuildIsNeitherUnchangedNorChecked) {
  write("same/op.cpp", operator_source("Op", kUnaryPorts, "y = x;"));
  write("same/dtype.cpp", "#include \"register/op_impl_registry.h\"\nIMPL_OP(Op).InferDataType(Missing);\n");
  write("whole/op.cpp", read("same/op.cpp"));
  for (const char* tree : {"same", "whole"}) write(fs::path(tree) / "infercheck.toml", "");
  EXPECT_THAT(diff(2, {"whole", "same"}).problems, Contains(HasSubstr("only partly compared")));
  EXPECT_THAT(diff(0, {"same", "same"}).notes, Contains(HasSubstr("only partly compared")));
  EXPECT_THAT(verdicts_of(report_of({"check", "same", "--cases", "200"}, 1)), ElementsAre("checked error"));
}

TEST_F(Versions, ARevisionStandsInForTheOldTree) {
  write("op.cpp", operator_source("Op", kUnaryPorts, "y = x;"));
  const std::string commit =
      "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t";
  ASSERT_EQ(system::run({.arguments = {"sh", "-c", commit}, .directory = folder}).status, 0);
  EXPECT_TRUE(diff(0, {"--rev", "HEAD", "."}).operators.at(0).same_build);
  write("op.cpp", operator_source("Op", kUnaryPorts, "y = x;\nif (x.IsScalar()) return GRAPH_FAILED;"));
  EXPECT_THAT(told(diff(1, {"--rev", "HEAD", "."})), ElementsAre("newly rejected: Op(x=float16[])"));
}

TEST_F(Versions, BenchCountsAllocationsAndFailsOnAGrossSlowdown) {
  write_versions("y = x;",
                 "y = x;\nvoid* volatile block = malloc(8);\nfree(block);\n"
                 "for (volatile int i = 0; i < 1000; i = i + 1) {}");
  const RunResult report = report_of({"bench", "new", "--against", "old"}, 1);
  ASSERT_GE(report.latencies.size(), 2U);
  EXPECT_FALSE(report.latencies.front().dynamic);
  EXPECT_TRUE(report.latencies.back().dynamic);
  for (const Latency& latency : report.latencies) {
    EXPECT_TRUE(latency.slower);
    EXPECT_EQ(latency.allocations, 1);
  }
  EXPECT_EQ(report_of({"bench", "old", "--against", "new"}, 0).latencies.at(0).allocations, 0);
}

TEST_F(Versions, ACrashWhileTimingIsAFindingAndTheRunGoesOn) {
  write_versions("y = x;", "y = x;\nstatic int calls = 0;\nif (++calls == 1000) abort();");
  write("new/op.cases", "Op(x=float16[2]) -> [2]\n");
  write("new/other.cpp", operator_source("Other", kUnaryPorts, "y = x;"));
  const RunResult report = report_of({"bench", "new"}, 1);
  EXPECT_THAT(verdicts_of(report), ElementsAre("no-crash error"));
  EXPECT_EQ(report.latencies.at(0).op, "Other");
}

}  // namespace
}  // namespace infercheck
