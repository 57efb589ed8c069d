#include "tool/snippets/gtest_case.h"

#include <gmock/gmock.h>

#include "core/cxx/proto.h"
#include "core/text/parse.h"

namespace infercheck {
namespace {

using testing::HasSubstr;
using testing::Not;

using Relation = Expected::Relation;

/// An `actual` of `reject` stands for a crash too.
std::string test_for(Law law, const std::string& arguments, const std::string& actual,
                     Expected::Relation relation, const std::string& expected = "reject",
                     Finding finding = {}) {
  Signature signature = parse_proto(
      "REG_OP(Cut).INPUT(x, TensorType::ALL()).OPTIONAL_INPUT(at, TensorType::ALL())"
      ".OUTPUT(y, TensorType::ALL()).OUTPUT(z, TensorType::ALL()).ATTR(mode, String, \"a\")"
      ".OP_END_FACTORY_REG(Cut)");
  signature.inputs[1].data_dependent = true;
  const std::string witness = "Cut(" + arguments + ")";
  const ParsedCase answered = parse_case(witness + " -> " + actual, signature);
  Outcome outcome{.status = answered.expectation->reject ? Status::rejected : Status::accepted};
  for (const std::optional<Output>& output : answered.expectation->outputs)
    outcome.outputs.push_back(*output);
  const bool has_answer = relation == Relation::equals || relation == Relation::covers;
  finding.cause = {law};
  finding.message = "wrong\n\\";
  finding.witness = witness;
  return to_gtest(
      signature, finding, answered.call, outcome,
      {"", relation,
       has_answer ? *parse_case(witness + " -> " + expected, signature).expectation : Expectation()});
}

TEST(GtestCase, AStaticCaseExpectsOneAnswer) {
  std::string test =
      test_for(Law::reference, "x=bfloat16[4]@NCHW, at=int32[1]{3}", "[4], []", Relation::equals, "[3], []");
  EXPECT_EQ(test.replace(test.find("reference_") + 10, 8, "1f"),
            R"x(#include <gtest/gtest.h>
#include "infershape_case_executor.h"

// Cut(x=bfloat16[4]@NCHW, at=int32[1]{3}).
// reference: wrong\n\.
TEST(CutInfercheck, reference_1f)
{
    int32_t input1Values[] = {3};
    gert::InfershapeContextPara para(
        "Cut",
        {
            {{{4}, {4}}, ge::DT_BF16, ge::FORMAT_NCHW},
            {{{1}, {1}}, ge::DT_INT32, ge::FORMAT_ND, true, input1Values},
        },
        {
            {{{}, {}}, ge::DT_BF16, ge::FORMAT_NCHW},
            {{{}, {}}, ge::DT_BF16, ge::FORMAT_NCHW},
        },
        {
            {"mode", Ops::Math::AnyValue::CreateFrom<std::string>("a")},
        });
    std::vector<std::vector<int64_t>> expectOutputShape = {
        {3},
    };
    ExecuteTestCase(para, ge::GRAPH_SUCCESS, expectOutputShape);
}
)x");
}

TEST(GtestCase, ExpectsWhatTheUsualFixGives) {
  const auto sound = [](const char* arguments, const char* actual, Culprit::Kind hidden) {
    return test_for(Law::sound, arguments, actual, Relation::covers, "[2], [3,4]", {.hidden = hidden});
  };
  EXPECT_THAT(sound("x=int8[-1]", "[-1], [0,4]", Culprit::Kind::dim),
              HasSubstr("{-1},\n        {-1, 4},\n    };"));
  EXPECT_THAT(sound("x=int8[-2]", "[0], [0,4]", Culprit::Kind::rank),
              HasSubstr("= {\n        {-2},\n    };"));
  EXPECT_THAT(test_for(Law::precise, "x=int8[-1,2]", "[-2], [-2]", Relation::equals, "_, [-1,2]"),
              HasSubstr("{-2},\n        {-1, 2},"));
}

TEST(GtestCase, TakesTheNamesOfItsTree) {
  std::string test = test_for(Law::no_crash, "x=int8[0]", "reject", Relation::returns);
  adapt_gtest(test, {"Ops::Vision", "infer_shape_case_executor"});
  EXPECT_THAT(test, HasSubstr("#include \"infer_shape_case_executor.h\""));
  EXPECT_THAT(test, HasSubstr("Ops::Vision::AnyValue::CreateFrom"));
  EXPECT_THAT(test, Not(HasSubstr("Ops::Math")));
}

TEST(GtestCase, ExpectsOnlyAStatusWhereNoShapeIsKnown) {
  const auto expects = [](const char* status) {
    return HasSubstr(std::string("ExecuteTestCase(para, ge::GRAPH_") + status + ");");
  };
  EXPECT_THAT(test_for(Law::accepts_unknown, "x=int8[-2]", "reject", Relation::covers, "[2], [3]"),
              expects("SUCCESS"));
  EXPECT_THAT(test_for(Law::rejects_invalid, "x=int8[1]", "[1], [1]", Relation::equals, "reject"),
              expects("FAILED"));
  EXPECT_THAT(test_for(Law::well_formed, "x=int8[1]", "[1], [-3]", Relation::well_formed), expects("FAILED"));
  EXPECT_THAT(test_for(Law::no_crash, "x=int8[0]", "reject", Relation::returns), expects("FAILED"));
  EXPECT_THAT(
      test_for(Law::no_crash, "x=int8[2]", "reject", Relation::returns, "", {.trust = Trust::trusted}),
      expects("SUCCESS"));
  EXPECT_THAT(test_for(Law::no_crash, "x=int8[0], mode=\"\\\"é\"", "reject", Relation::returns),
              HasSubstr(R"(<std::string>("\042\303\251"))"));
}

TEST(GtestCase, FindingsWithoutIdsGetDifferentNames) {
  const auto name_for = [&](const std::string& witness) {
    const std::string test = test_for(Law::no_crash, witness, "reject", Relation::returns);
    const std::size_t start = test.find("TEST(");
    return test.substr(start, test.find(')', start) - start);
  };
  EXPECT_NE(name_for("x=int8[0]"), name_for("x=int8[1]"));
}

TEST(GtestCase, IsEmptyWhereTheTestCouldNotFail) {
  EXPECT_EQ(test_for(Law::reference, "x=int8[1]", "int8[1], int8[1]", Relation::equals, "int32[1], int8[1]"),
            "");
  EXPECT_EQ(test_for(Law::well_formed, "x=int8[]", "[], []", Relation::well_formed), "");
  EXPECT_EQ(test_for(Law::range, "x=int8[1..4]", "[1..2], [1]", Relation::other), "");
}

}  // namespace
}  // namespace infercheck
