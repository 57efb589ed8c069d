#include "law_case.h"

// What a finding shows of an operator that has no tests: its witness, its parts and its fix.
namespace infercheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Witnesses : public Sandbox {
 protected:
  std::vector<Finding> errors_of(const std::string& ports, const std::string& body, int status = 1) {
    write("op/op.cpp", operator_source("Op", ports, body));
    std::vector<Finding> findings = folded_report_of({"check", "--cases=3000"}, status).findings;
    std::erase_if(findings, [](const Finding& it) { return it.severity != Severity::error; });
    return findings;
  }
};

const std::string kTwoInputsAndScale =
    ".INPUT(x, TensorType({DT_FLOAT16})).INPUT(w, TensorType({DT_FLOAT16})).INPUT(scale, "
    "TensorType({DT_FLOAT}))"
    ".OUTPUT(y, TensorType({DT_FLOAT16}))";

TEST_F(Witnesses, DimsAreDistinctAndAnUnreadInputIsBlank) {
  const std::vector<Finding> errors = errors_of(
      kTwoInputsAndScale,
      "const gert::Shape& w = *context->GetInputShape(1);\n"
      "y = {x.GetDim(0), w.GetDim(1)};\nif (x.GetDimNum() != 2 && !IsUnknownRank(x)) return GRAPH_FAILED;");
  ASSERT_EQ(errors.size(), 1U);
  // The function checks no K, and the call is a valid product all the same.
  EXPECT_THAT(errors[0].twin,
              testing::MatchesRegex(R"(Op\(x=float16\[2,2\], w=float16\[2,[3-9]\], scale=_\))"));
  EXPECT_TRUE(errors[0].is_ordinary);
  EXPECT_EQ(run({"infer", errors[0].witness}).output, errors[0].actual + "\n");
}

TEST_F(Witnesses, ElementwiseOperandsStillBroadcast) {
  const std::vector<Finding> errors = errors_of(kBinaryPorts,
                                                R"(
    const gert::Shape& w = *context->GetInputShape(1);
    if (IsUnknownRank(x)) { y = x; return GRAPH_SUCCESS; }
    y = x.GetDimNum() < w.GetDimNum() ? w : x;)");
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_THAT(errors[0].twin,
              testing::MatchesRegex(R"(Op\(\w+=float16\[([0-9],)*2\], \w+=float16\[([0-9],)*2\]\))"));
}

TEST_F(Witnesses, AnOperatorWhoseTilingDoesNotBroadcastIsOnlyWarnedByItsNamesModel) {
  std::string source = operator_source("Add", kBinaryPorts, "y = x;");
  const std::size_t include = source.find("#include \"infershape_broadcast");
  write("add/op_host/add.cpp", source.erase(include, source.find('\n', include) - include));
  write("add/op_host/add_tiling.h", "int Tile(gert::TilingContext* context);");
  EXPECT_THAT(report_of({"check"}, 0).findings.at(0).why, HasSubstr("(no-broadcasting)"));
  write("add/op_kernel/add.cpp", "void AddWithBroadcast();");
  EXPECT_THAT(verdicts_of(report_of({"check"}, 1)), testing::Contains("reference error"));
}

TEST_F(Witnesses, DataOfAnUncheckedRankHasABatchAxis) {
  const std::vector<Finding> errors = errors_of(kUnaryPorts, "y = {x.GetDim(0), 8};");
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].twin, "Op(x=float16[2,3])");
}

TEST_F(Witnesses, AStringComesFromAComparisonAndNotFromAMessage) {
  const std::vector<Finding> errors = errors_of(kUnaryPorts + ".REQUIRED_ATTR(layout, String)", R"(
    #define REPORT_INNER_ERROR(code) (void)code
    REPORT_INNER_ERROR("E89999");
    const std::string layout = context->GetAttrs()->GetStr(0);
    y = x;
    if (layout == "TND" || x.IsScalar() || IsUnknownRank(x)) return GRAPH_SUCCESS;
    if (layout == "BSH") y.SetDim(0, x.GetDim(0)); 
    y.SetDim(0, x.GetDim(0) / 2);)");
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_THAT(errors[0].witness, HasSubstr("layout=\"BSH\""));
}

TEST_F(Witnesses, AMissingGuardIsOneFindingWhosePartsCanBeExplainedAndListed) {
  const std::string ports = kBinaryPorts;
  const std::string start = "const gert::Shape& w = *context->GetInputShape(1);\n";
  const std::string body =
      "y = x;\nfor (size_t axis = 0; axis < w.GetDimNum(); ++axis) y.AppendDim(w.GetDim(axis));";
  const std::vector<Finding> errors = errors_of(ports, start + body);
  ASSERT_EQ(errors.size(), 1U);
  ASSERT_FALSE(errors[0].parts.empty());
  EXPECT_THAT(errors[0].fix, HasSubstr("IsUnknownRank"));
  const std::string part = errors[0].parts[0].id;
  EXPECT_THAT(run({"explain", errors[0].id}).output, HasSubstr(part));
  EXPECT_THAT(run({"explain", part}).output, HasSubstr(errors[0].parts[0].message));
  run({"check", "--cases=3000", "--baseline", "known.toml", "--update-baseline"});
  EXPECT_THAT(read("known.toml"), testing::AllOf(HasSubstr(errors[0].id), HasSubstr(part)));
  EXPECT_THAT(
      errors_of(
          ports,
          start + "if (IsUnknownRank(x) || IsUnknownRank(w)) { y = {-2}; return GRAPH_SUCCESS; }" + body, 0),
      ElementsAre());
}

TEST_F(Witnesses, WarningsThatNeedAbsurdInputTakeOneLine) {
  write("op/op.cpp",
        operator_source("Op", kUnaryPorts, kNeedsAnAxis + R"(if (x.GetDim(0) < 0) return GRAPH_SUCCESS;
    y.SetDim(0, static_cast<int32_t>(x.GetDim(0)) < 0 ? 0 : static_cast<int32_t>(x.GetDim(0)));
    if (x.GetDim(0) > INT32_MAX) y.SetDim(0, x.GetDim(0) * x.GetDim(0) * 4);)"));
  const system::Completion done = run({"check"});
  EXPECT_EQ(done.status, 0) << done.output;
  EXPECT_THAT(done.output, HasSubstr("that only absurd input shows"));
  EXPECT_THAT(done.output, HasSubstr("0 errors, 1 warning,"));
  EXPECT_THAT(done.output, Not(HasSubstr("replay")));
}

TEST_F(Witnesses, AnOutputThatNoCaseWritesIsAnErrorUnlessItIsInPlace) {
  const auto with_output = [](const std::string& name) {
    return kUnaryPorts + ".OUTPUT(" + name + ", TensorType({DT_FLOAT16}))";
  };
  EXPECT_EQ(errors_of(with_output("z"), "y = x;").size(), 1U);
  EXPECT_THAT(errors_of(with_output("x"), "y = x;", 0), ElementsAre());
  // Each case leaves one of the two alone.
  EXPECT_THAT(errors_of(with_output("z") + ".ATTR(first, Bool, true)",
                        "*context->GetOutputShape(*context->GetAttrs()->GetBool(0) ? 0 : 1) = x;", 0),
              ElementsAre());
}

}  // namespace
}  // namespace infercheck
