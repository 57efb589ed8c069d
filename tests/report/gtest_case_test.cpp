#include "core/text/gtest_case.h"

#include <gmock/gmock.h>

#include "core/text/proto.h"

namespace infercheck {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string test_for(Law law, const std::string& arguments, const std::string& actual,
                     const std::string& expected) {
  Signature signature = parse_proto(
      "REG_OP(Cut).INPUT(x, TensorType::ALL()).OPTIONAL_INPUT(at, TensorType::ALL())"
      ".OUTPUT(y, TensorType::ALL()).OUTPUT(z, TensorType::ALL()).ATTR(mode, String, \"a\")"
      ".OP_END_FACTORY_REG(Cut)");
  signature.inputs[1].data_dependent = true;
  return to_gtest(signature, {.id = "1f",
                              .law = law,
                              .message = "wrong\n\\",
                              .witness = "Cut(" + arguments + ")",
                              .actual = actual,
                              .expected = expected});
}

TEST(GtestCase, AStaticCaseExpectsOneAnswer) {
  EXPECT_EQ(test_for(Law::reference, "x=bfloat16[4]@NCHW, at=int32[1]{3}", "[4], []", "[3], []"),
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
            gert::InfershapeContextPara::OpAttr("mode", Ops::Math::AnyValue::CreateFrom<std::string>("a")),
        });
    std::vector<std::vector<int64_t>> expectOutputShape = {
        {3},
        {},
    };
    ExecuteTestCase(para, ge::GRAPH_SUCCESS, expectOutputShape);
}
)x");
}

TEST(GtestCase, AssertsWhatEachLawAdmits) {
  const std::string sound = test_for(Law::sound, "x=int8[-1]", "[-1], [1]", "covers [2], [3]");
  EXPECT_THAT(sound, HasSubstr("EXPECT_TRUE(covers(1, {3}));"));
  EXPECT_THAT(sound, Not(HasSubstr("covers(0")));
  EXPECT_THAT(sound, HasSubstr("std::vector<uint32_t>{1, 0}, std::vector<uint32_t>{1, 1}"));
  EXPECT_THAT(test_for(Law::accepts_unknown, "x=int8[-2]", "reject: no", "covers [2], [3]"),
              HasSubstr("ExecuteTestCase(para, ge::GRAPH_SUCCESS);"));
  EXPECT_THAT(test_for(Law::rejects_invalid, "x=int8[1]", "[1], [1]", "reject"),
              HasSubstr("ExecuteTestCase(para, ge::GRAPH_FAILED);"));
  EXPECT_THAT(test_for(Law::well_formed, "x=int8[1]", "[1], [-3]", "a well-formed answer or a rejection"),
              HasSubstr("EXPECT_FALSE(gives(1, {-3}));"));
  EXPECT_THAT(test_for(Law::precise, "x=int8[-1,2]", "[-2], [-2]", "_, [-1,2]"),
              HasSubstr("EXPECT_TRUE(gives(1, {-1, 2}));"));
  EXPECT_THAT(test_for(Law::no_crash, "x=int8[0], mode=\"\\\"é\"", "crash: hang", "an answer or a rejection"),
              HasSubstr(R"(<std::string>("\042\303\251"))"));
}

TEST(GtestCase, FindingsWithoutIdsGetDifferentNames) {
  const Signature signature = parse_proto("REG_OP(A).INPUT(x, TensorType::ALL()).OP_END_FACTORY_REG(A)");
  const auto name_for = [&](const std::string& witness) {
    const std::string test = to_gtest(signature, {.law = Law::no_crash, .witness = witness});
    const std::size_t start = test.find("TEST(");
    return test.substr(start, test.find(')', start) - start);
  };
  EXPECT_NE(name_for("A(x=int8[0])"), name_for("A(x=int8[1])"));
}

TEST(GtestCase, IsEmptyWhereTheTestCouldNotFail) {
  EXPECT_EQ(test_for(Law::reference, "x=int8[1]", "int8[1], int8[1]", "int32[1], int8[1]"), "");
  EXPECT_EQ(test_for(Law::well_formed, "x=int8[]", "[], []", "a well-formed answer or a rejection"), "");
  EXPECT_EQ(test_for(Law::range, "x=int8[1..4]", "[1..2], [1]", "covers [3], [1]"), "");
  EXPECT_EQ(test_for(Law::sound, "no such case", "[1], [1]", "covers [3], [1]"), "");
}

}  // namespace
}  // namespace infercheck
