#include "law_case.h"

// What an OpDef and a REG_OP say, and how the host calls functions because of it.
namespace infercheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Declarations : public Sandbox {
 protected:
  /// `definition` is the body of the OpDef's constructor.
  void declare(const std::string& ports, const Implementation& function,
               const std::string& definition) const {
    write("op/op.cpp",
          operator_source("Op", ports, function.body, function.registration) +
              "#include \"register/op_def_registry.h\"\nnamespace ops {\n"
              "class Op : public OpDef { public: explicit Op(const char* name) : OpDef(name) {\n" +
              definition + "\n} };\nOP_ADD(Op);\n}\n");
  }
  RunResult check(int status) const { return report_of({"check", "--cases", "2000"}, status); }
  std::string infer(const std::string& c) const { return run({"infer", c}).output; }

  const std::string unary = R"(Input("x"); Output("y");)";
  const std::string on_910b = R"(AICore().AddConfig("ascend910b");)";
};

TEST_F(Declarations, RefusingUnknownsIsJudgedByTheSupportFlags) {
  const Implementation matrices_only{"if (x.GetDimNum() != 2) return GRAPH_FAILED;\n y = x;"};
  const auto with_flags = [&](const std::string& flags) {
    declare(
        kUnaryPorts, matrices_only,
        unary + "OpAICoreConfig config; config" + flags + R"(; AICore().AddConfig("ascend910b", config);)");
  };
  declare(kUnaryPorts, matrices_only, unary + on_910b);
  EXPECT_THAT(verdicts_of(check(1)), ElementsAre("accepts-unknown error"));
  with_flags(".DynamicShapeSupportFlag(true)");
  EXPECT_THAT(verdicts_of(check(0)), ElementsAre("accepts-unknown warning"));
  with_flags(".DynamicShapeSupportFlag(true).DynamicRankSupportFlag(false)");
  EXPECT_THAT(verdicts_of(check(0)), IsEmpty());
}

TEST_F(Declarations, TheChipIsOneThatIsConfiguredAndHasAFullName) {
  const Implementation asks_for_chip{
      "fe::PlatformInfo info;\n fe::OptionalInfo more;\n "
      "fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, more);\n"
      "y = {info.str_info.short_soc_version == \"Ascend310P\", more.soc_version == \"Ascend310P3\", "
      "info.soc_info.arch_type};"};
  declare(kUnaryPorts, asks_for_chip, unary + R"(AICore().AddConfig("ascend310p");)");
  write("op/op.cpp", "#include \"platform/platform_info.h\"\n" + read("op/op.cpp"));
  EXPECT_EQ(infer("Op(x=float16[2])"), "[1,1,2002]\n");
  EXPECT_EQ(infer("Op(x=float16[2]) on Ascend910B"), "[0,0,2201]\n");
}

TEST_F(Declarations, AProtoAndAnOpDefMustAgree) {
  const std::string ports = kBinaryPorts + ".ATTR(a, Int, 0).ATTR(b, Int, 0)";
  const auto verdicts_for = [&](const std::string& definition, int status) {
    declare(ports, {"y = x;"}, definition + R"(Output("y");)" + on_910b);
    return verdicts_of(check(status));
  };
  const std::string inputs = R"(Input("x1"); Input("x2");)";
  const std::string attributes = R"(Attr("a").Int(); Attr("b").Int();)";
  EXPECT_THAT(verdicts_for(inputs + attributes, 0), IsEmpty());
  EXPECT_THAT(verdicts_for(inputs + R"(Attr("b").Int(); Attr("a").Int();)", 1),
              ElementsAre("declaration error"));
  EXPECT_THAT(read("report.json"),
              HasSubstr("the REG_OP has (a: int, b: int) where the OpDef has (b: int, a: int)"));
  EXPECT_THAT(verdicts_for(R"(Input("x1"); Input("x2").ParamType(OPTIONAL);)" + attributes, 0),
              ElementsAre("declaration warning"));
  EXPECT_THAT(verdicts_for(R"(Input("x1"); Input("other");)" + attributes, 0),
              ElementsAre("declaration note"));
}

TEST_F(Declarations, AnOperatorNeedsAWayToGetItsDtypes) {
  declare(kUnaryPorts, {"y = x;"}, unary + "SetInferShape(Infer);");
  EXPECT_THAT(verdicts_of(check(0)), ElementsAre("declaration warning"));
  declare(kUnaryPorts, {"y = x;"}, R"(Input("x"); Output("y").Follow("x"); SetInferShape(Infer);)");
  EXPECT_THAT(verdicts_of(check(0)), IsEmpty());
}

TEST_F(Declarations, DatatypeRulesGiveDtypesAndTheShapeFunctionSeesThem) {
  const std::string any = "TensorType({DT_INT8, DT_UINT8, DT_FLOAT16, DT_BF16}))";
  write(
      "op/op.cpp",
      operator_source(
          "Op",
          R"(.INPUT(a, "A").INPUT(b, "B").OPTIONAL_INPUT(c, "B").OUTPUT(y, "C").DATATYPE(C, Promote({"A", "B"})).DATATYPE(A, )" +
              any + ".DATATYPE(B, " + any,
          "y = {context->GetOutputDesc(0)->GetDataType()};"));
  EXPECT_EQ(infer("Op(a=int8[1], b=uint8[1])"), "int16[6]\n");
  EXPECT_EQ(infer("Op(a=float16[1], b=bfloat16[1])"), "float32[0]\n");
  EXPECT_EQ(infer("Op(a=int8[1], b=float16[1], c=int8[1])"), "reject: the dtypes do not fit DATATYPE(B)\n");
}

TEST_F(Declarations, ValueDependSuppliesValues) {
  declare(kWithConstant, {kSafeConstant}, R"(Input("x"); Input("size").ValueDepend(OPTIONAL); Output("y");)");
  EXPECT_EQ(infer("Op(x=float32[1], size=int64[1]{7})"), "[7]\n");
  EXPECT_THAT(verdicts_of(check(0)), ElementsAre("declared-data note"));
}

TEST_F(Declarations, AComputedShapeNeedsABoundedRange) {
  const std::string computed = ".OutputShapeDependOnCompute({0})";
  declare(kUnaryPorts, {"y = {-2};", computed}, unary + on_910b);
  EXPECT_THAT(verdicts_of(check(1)), ElementsAre("run-time error"));
  declare(kUnaryPorts, {"y = {-2};", computed + range_function("GetMax")}, unary + on_910b);
  EXPECT_THAT(verdicts_of(check(0)), IsEmpty());
}

TEST_F(Declarations, ALegacyFunctionGetsTheUnknowns) {
  write("op/op.cpp", operator_source("Op", kUnaryPorts, kNeedsAnAxis + "y[0] = x[0] / 2;") +
                         "INFER_FUNC_REG(Op, Legacy);\n");
  const RunResult report = check(0);
  EXPECT_THAT(verdicts_of(report), Contains("sound warning"));
  EXPECT_THAT(report.operators[0].remarks, Contains(HasSubstr("INFER_FUNC_REG")));
}

TEST_F(Declarations, TheReplayLineOfKeptStateShowsIt) {
  write("op/op.cpp",
        operator_source("Op", kUnaryPorts, "static const int64_t rows = x.GetDim(0);\n y = {rows};"));
  const RunResult report = check(1);
  const auto found =
      std::ranges::find(report.findings, Law::deterministic, [](const Finding& it) { return it.cause.law; });
  ASSERT_NE(found, report.findings.end());
  EXPECT_THAT(run({"explain", found->id}).output,
              HasSubstr("'" + found->twin + "' '" + found->witness + "'"));
  EXPECT_THAT(run({"infer", found->twin, found->witness}).output,
              testing::EndsWith("\n" + found->actual + "\n"));
  EXPECT_NE(infer(found->witness), found->actual + "\n");
}

TEST_F(Declarations, ASlowFunctionEndsWithAFinding) {
  write("op/op.cpp",
        operator_source(
            "Op", kUnaryPorts,
            "volatile int64_t sum = 0;\n for (int i = 0; i < 300000; ++i) sum = sum + i;\n y = x;"));
  const RunResult report = report_of({"check"}, 1);
  ASSERT_THAT(verdicts_of(report), ElementsAre("checked error"));
  EXPECT_EQ(report.findings[0].cause.aspect, Aspect::slow);
}

}  // namespace
}  // namespace infercheck
