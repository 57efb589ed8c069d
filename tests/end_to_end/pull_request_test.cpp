#include <regex>
#include <set>

#include "gate_fixture.h"
#include "law_case.h"

namespace infercheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The operator Swap has no model and no fault, and the base revision is HEAD.
class PullRequest : public Gate {
 protected:
  const std::string guard = "if (IsUnknownRank(x)) { y = x; return GRAPH_SUCCESS; }\n";
  const std::string rank = "if (x.GetDimNum() != 3) return GRAPH_FAILED;\n";
  const std::string swap = "y = {x[0], x[2], x[1]};\n";

  PullRequest() { fs::remove_all(folder / "ops/Bad"); }

  void propose(const std::string& body, const std::string& dtype = "c->GetInputDataType(0)",
               const std::string& ports = kUnaryPorts) const {
    write(source_of("Swap"),
          operator_source("Swap", ports, body, dtype.empty() ? "" : dtype_function(dtype)));
  }

  void start_from(const std::string& body) const {
    propose(body);
    commit();
  }

  RunResult gate(int status) const {
    return report_of({"check", "--cases", "2000", "--changed-since", "HEAD"}, status);
  }

  /// `detail severity` for each new finding of the law `unchanged`.
  std::set<std::string> changes(int status) const {
    std::set<std::string> found;
    for (const Finding& it : gate(status).findings) {
      if (it.cause.law == Law::unchanged && it.status == FindingStatus::fresh)
        found.insert(it.cause.subject + " " + std::string(name_of(it.severity)));
    }
    return found;
  }
};

TEST_F(PullRequest, EachWayOfBreakingAnOperatorFails) {
  start_from(guard + rank + swap);
  for (const auto& [body, verdict] : std::vector<std::pair<std::string, std::string>>{
           {guard + rank + "y = x;", "changed shape error"},
           {rank + swap, "newly rejected error"},
           {guard + "if (x.GetDimNum() != 4) return GRAPH_FAILED;\n" + swap, "newly rejected error"},
           {"y = {-2};", "less precise error"},
           {guard + rank + swap + "if (x[0] == -1) y[1] = -1;", "less precise error"},
           {guard + rank + swap + "if (x[0] == 77) abort();", "newly crashing error"}}) {
    propose(body);
    EXPECT_THAT(changes(1), Contains(verdict)) << body;
  }
  propose(guard + rank + swap, "DT_FLOAT");
  EXPECT_THAT(changes(1), ElementsAre("changed dtype error"));
  propose(guard + rank + swap, "");
  EXPECT_THAT(changes(1), ElementsAre("removed dtype function error"));
  propose(guard + rank + swap, "c->GetInputDataType(0)", kUnaryPorts + ".REQUIRED_ATTR(axis, Int)");
  EXPECT_THAT(changes(1), Contains("changed signature error"));
}

TEST_F(PullRequest, RefactoringsAndAdditionsPass) {
  start_from(guard + rank + swap);
  propose(guard + rank + "y = x;\nstd::swap(y[1], y[2]);");
  EXPECT_THAT(gate(0).findings, IsEmpty());
  propose(guard + rank + "if (x[0] > 100) return GRAPH_FAILED;\n" + swap);
  EXPECT_THAT(changes(0), ElementsAre("newly rejected note"));
  propose("if (IsUnknownRank(x)) { y = {-1, -1, -1}; return GRAPH_SUCCESS; }\n" + rank + swap);
  EXPECT_THAT(changes(0), ElementsAre("more precise note"));
  const std::string renamed = std::regex_replace(kUnaryPorts, std::regex("\\(x,"), "(input,");
  propose(guard + rank + swap, "c->GetInputDataType(0)", renamed);
  EXPECT_THAT(changes(0), ElementsAre("changed signature note"));
  propose(guard + rank + "y = x;", "c->GetInputDataType(0)", renamed);
  EXPECT_THAT(changes(1), Contains("changed shape error"));
}

TEST_F(PullRequest, ValidationMayNotRefuseAStoredCaseOrOneLikeIt) {
  write("Swap.cases", "Swap(x=float16[64,8,4]) -> [64,4,8]\n");
  start_from(guard + rank + swap);
  propose(guard + rank + "if (x[0] > 100) return GRAPH_FAILED;\n" + swap);
  EXPECT_THAT(gate(1).findings.at(0).witness, "Swap(x=float16[128,8,4])");
  propose(guard + rank + "if (x[2] > 4) return GRAPH_FAILED;\n" + swap);
  EXPECT_THAT(changes(0), ElementsAre("newly rejected note"));
  // Deleting the case does not make it invalid.
  write("Swap.cases", "");
  propose(guard + rank + "if (x[2] == 4) return GRAPH_FAILED;\n" + swap);
  EXPECT_THAT(changes(1), ElementsAre("newly rejected error"));
}

TEST_F(PullRequest, AFixNeedsNoCaseButCarriesNoOtherChange) {
  const std::string halves = "y = x;\nif (x.IsScalar()) return GRAPH_FAILED;\n";
  start_from(halves + "y[0] = x[0] / 2;");
  propose(halves + "if (x[0] >= 0) y[0] = x[0] / 2;");
  EXPECT_THAT(gate(0).findings, IsEmpty());
  propose(halves + "if (x[0] >= 0) y[0] = x[0] / 3;");
  EXPECT_THAT(changes(1), ElementsAre("changed shape error"));
}

TEST_F(PullRequest, AGuardForAnUnknownRankIsAFixOnlyIfTheBaseNeededIt) {
  const auto propose_norm = [&](const std::string& first, const std::string& last) {
    propose(guard + "const gert::Shape& gamma = *context->GetInputShape(1);\n" + first +
                "if (gamma.GetDimNum() > x.GetDimNum()) return GRAPH_FAILED;\ny = x;\n" + last,
            "c->GetInputDataType(0)", kUnaryPorts + ".INPUT(gamma, TensorType({DT_FLOAT}))");
  };
  const std::string gives_up = "if (IsUnknownRank(gamma)) { y = gamma; return GRAPH_SUCCESS; }\n";
  // It takes [-2] for a rank of 1, which does no harm to x=[1].
  const std::string reduces = "for (size_t i = 1; i <= gamma.GetDimNum(); ++i) y[x.GetDimNum() - i] = 1;";
  propose_norm("", reduces);
  commit();
  propose_norm(gives_up, reduces);
  gate(0);
  propose_norm("if (gamma.GetDimNum() > 0 && gamma[0] < 0) { y = {-2}; return GRAPH_SUCCESS; }\n", reduces);
  EXPECT_THAT(changes(1), Contains("less precise error"));
  propose_norm("", "");
  commit();
  propose_norm(gives_up, "");
  EXPECT_THAT(changes(1), Contains("less precise error"));
}

TEST_F(PullRequest, WritingAnOutputAtLastIsNoRegression) {
  start_from("");
  propose(sound);
  gate(0);
}

TEST_F(PullRequest, AWiderRangeFailsUntilItIsAskedFor) {
  const std::string source = operator_source("Swap", kUnaryPorts, sound, range_function("GetMax"));
  write(source_of("Swap"), source);
  commit();
  write(source_of("Swap"),
        std::string(source).insert(source.rfind("return GRAPH_SUCCESS"),
                                   "gert::Shape& least = *c->GetOutputShapeRange(0)->GetMin();\n"
                                   "for (size_t i = 0; i < least.GetDimNum(); ++i) least[i] = 0;\n"));
  const Finding change = gate(1).findings.at(0);
  EXPECT_EQ(change.cause.subject, "changed range");
  run({"save", change.id});
  gate(0);
  write(source_of("Swap"), operator_source("Swap", kUnaryPorts, sound));
  EXPECT_THAT(changes(1), ElementsAre("removed range function error"));
}

TEST_F(PullRequest, AnOldCornerDoesNotCoverAFaultThatSpreadsOnItsLine) {
  const auto guesses = [](const std::string& when) {
    return "y = x;\nif (!IsUnknownRank(x) && !x.IsScalar()) y[0] = x[0] == -1 && " + when + " ? 1 : x[0];";
  };
  start_from(guesses("x.GetDimNum() == 1"));
  propose(guesses("x.GetDimNum() != 2"));
  EXPECT_THAT(statuses_of(gate(1)), Contains("Swap sound new"));
}

TEST_F(PullRequest, ACaseThatAsksForTheNewAnswerAcceptsThatChangeAlone) {
  start_from(guard + rank + swap);
  propose(guard + rank + "y = x;\n");
  const Finding change = gate(1).findings.at(0);
  EXPECT_EQ(change.if_intended, change.witness + " -> " + change.actual);
  EXPECT_THAT(run({"explain", change.id}).output,
              AllOf(HasSubstr("old       " + change.expected), HasSubstr("new       " + change.actual),
                    HasSubstr(change.if_intended)));
  // One that passes on the base too, or leaves the answer open, says nothing.
  write("ops/Swap/Swap.cases", "Swap(x=float16[2,3,3]) -> [2,3,3]\nSwap(x=float16[2,3,4]) -> _\n");
  gate(1);
  ASSERT_EQ(run({"save", change.id}).status, 0);
  const RunResult accepted = gate(0);
  EXPECT_THAT(statuses_of(accepted), ElementsAre("Swap unchanged intended"));
  EXPECT_EQ(accepted.findings.at(0).reason, "ops/Swap/Swap.cases:3");
  propose(guard + rank + "y = x;\nif (x[0] == 77) y[0] = 78;");
  EXPECT_THAT(changes(1), Contains("changed shape error"));
}

TEST_F(PullRequest, ARegistrationMayGoOnlyWithItsDeclaration) {
  start_from(guard + rank + swap);
  const std::string source = read(source_of("Swap"));
  write(source_of("Swap"), source.substr(0, source.find("IMPL_OP_INFERSHAPE")));
  EXPECT_THAT(changes(1), ElementsAre("removed operator error"));
  write("infercheck.toml", "operators.Swap.allow.unchanged.'removed operator' = 'the engine infers it'");
  EXPECT_THAT(changes(0), IsEmpty());
  write("infercheck.toml", "");
  fs::remove_all(folder / "ops/Swap");
  EXPECT_THAT(changes(0), IsEmpty());
}

TEST_F(PullRequest, ANamesakeIsComparedWithItself) {
  start_from(guard + rank + swap);
  write("extra/" + source_of("Swap"), operator_source("Swap", kUnaryPorts, sound));
  commit();
  propose("\n" + guard + rank + swap);
  EXPECT_THAT(gate(0).findings, IsEmpty());
}

TEST_F(PullRequest, TakingAnExcuseAwayFailsAsTheNextFullRunWould) {
  put("Bad", sound + fault);
  adopt();
  commit();
  write("known", "baseline_version = 2\n[end]\n");
  EXPECT_THAT(check({"--baseline", "known", "--changed-since", "HEAD"}, 1), ElementsAre("Bad sound new"));
  for (const char* excuse : {"operators.Bad.allow.sound = 'meant'", "severity.sound = 'warning'"}) {
    write("infercheck.toml", excuse);
    commit();
    write("infercheck.toml", "");
    EXPECT_THAT(statuses_of(gate(1)), ElementsAre("Bad sound new")) << excuse;
  }
}

TEST_F(PullRequest, WhatAnUntouchedOperatorLosesSelectsIt) {
  const std::string source = operator_source("Swap", kUnaryPorts, sound);
  const std::size_t proto = source.find("namespace ge {");
  const std::size_t function = source.find("static graphStatus");
  write(source_of("Swap"), source.substr(0, proto) + source.substr(function));
  write("protos/all.h", source.substr(proto, function - proto));
  write("all.cases", "Good(x=float16[2]) -> [2]\n");
  commit();
  write("protos/all.h", "");
  EXPECT_THAT(statuses_of(gate(1)), ElementsAre("Swap checked new"));
  shell("git checkout -q . && git rm -rq ops/Good");
  EXPECT_THAT(gate(2).problems, ElementsAre(HasSubstr("unknown operator 'Good'")));
}

}  // namespace
}  // namespace infercheck
