// Users' own models: found beside an operator, and answerable for their own faults.
#include "sandbox.h"

namespace infercheck {
namespace {

class OwnModels : public Sandbox {
 protected:
  void write_operator(const std::string& op, const std::string& body) const {
    write(op + "/" + op + "_infershape.cpp", operator_source(op, kUnaryPorts, body));
  }

  void write_model(const std::string& op, const std::string& ports, const std::string& rule) const {
    write(op + "/" + op + "_model.cpp",
          "#include \"reference/family.h\"\nusing namespace infercheck::reference;\n"
          "static void rule(Call& call) { const Operand& x = call.input(0); " +
              rule +
              " }\n"
              "const Family kModel{.operators = {R\"(" +
              op + ports +
              ")\"},\n"
              "  .constraints = {semantic(\"C1\", \"x is a vector\")}, .rule = rule};\n");
  }

  RunResult check(int status) const { return report_of({"check", ".", "--cases", "400"}, status); }

  static constexpr const char* kVector = R"(call.require("C1", x.rank() == 1);)";
};

TEST_F(OwnModels, TheExampleIsCleanAndAWrongFormulaIsNot) {
  fs::copy(INFERCHECK_SOURCE_DIR "/examples/halve", folder / "halve");
  EXPECT_THAT(verdicts_of(check(0)), testing::IsEmpty());
  EXPECT_THAT(
      run({"list", ".", "--op", "Halve"}).output,
      testing::AllOf(testing::HasSubstr("halve/halve_model.cpp"), testing::HasSubstr("That axis is even")));

  std::string source = read("halve/halve_infershape.cpp");
  write("halve/halve_infershape.cpp", source.replace(source.find("size / 2"), 8, "size / 4 * 2"));
  EXPECT_THAT(verdicts_of(check(1)), testing::Contains("reference error"));
}

TEST_F(OwnModels, WinOverOursAndMayGiveConstraintsOnly) {
  write_operator("Abs", "y = gert::Shape({7});");
  write_model("Abs", "(x) -> y", kVector);
  EXPECT_THAT(verdicts_of(check(0)), testing::ElementsAre("rejects-invalid warning"));
}

TEST_F(OwnModels, DoNotVouchForAnOutputThatTheyLeaveOpen) {
  write("Two/Two_infershape.cpp",
        operator_source("Two", kUnaryPorts + ".OUTPUT(extra, TensorType({DT_FLOAT16}))",
                        "y = x; if (x.GetDimNum() != 1 || x[0] != 3) *context->GetOutputShape(1) = x;"));
  const auto verdicts_with = [&](const std::string& outputs, int status) {
    write_model("Two", "(x) -> y, extra", kVector + outputs);
    return verdicts_of(report_of({"check", ".", "--cases", "400", "--law", "well-formed"}, status));
  };
  EXPECT_THAT(verdicts_with(R"(call.output("y", x);)", 0), testing::ElementsAre("well-formed warning"));
  EXPECT_THAT(verdicts_with(R"(call.output("y", x); call.output("extra", x);)", 1),
              testing::ElementsAre("well-formed error"));
  EXPECT_THAT(verdicts_with("", 1), testing::ElementsAre("well-formed error"));
}

TEST_F(OwnModels, AreBlamedForTheirOwnFaults) {
  struct Fault {
    std::string op, ports, rule, cause;
  };
  const std::vector<Fault> faults{
      {"Renamed", "(z) -> y", kVector, "but the model calls it 'z'"},
      {"Garbled", "(x) y", kVector, "expected '->'"},
      {"Undeclared", "(x) -> y", R"(call.require("C9", x.rank() == 1);)", "'C9'"},
      {"Crashing", "(x) -> y", "if (x.rank() == 2) __builtin_trap();", "the rule fails on Crashing(x="},
      {"Throwing", "(x) -> y", "if (x.rank() == 2) throw 1;", "the rule fails on Throwing(x="},
      {"Endless", "(x) -> y", "for (volatile bool on = x.present(); on;) {}", "never returns"},
  };
  for (const Fault& fault : faults) {
    write_operator(fault.op, "y = x;");
    write_model(fault.op, fault.ports, fault.rule);
  }
  const RunResult result = check(1);
  EXPECT_EQ(verdicts_of(result), std::vector<std::string>(faults.size(), "checked error"));
  for (const Fault& fault : faults) {
    EXPECT_THAT(result.findings,
                testing::Contains(testing::Field(
                    &Finding::message, testing::AllOf(testing::HasSubstr("a fault in its model file"),
                                                      testing::HasSubstr(fault.cause)))))
        << fault.op;
  }
}

TEST_F(OwnModels, OneLineOfConfigurationPutsAnOperatorInAFamily) {
  write_operator("Mine", "y = x; if (x.GetDimNum() == 2) y.SetDim(0, -1), y.AppendDim(1);");
  const auto join = [&](const std::string& family) {
    write("infercheck.toml", "[operators.Mine]\nfamily = \"" + family + "\"\n");
  };
  join("same-shape");
  EXPECT_THAT(verdicts_of(check(1)), testing::Contains("reference error"));
  EXPECT_THAT(run({"list", "."}).output, testing::HasSubstr("the same-shape family"));
  write("lawful.txt", "Mine(x=float16[2,3])\n");
  EXPECT_THAT(run({"replay", "--src", ".", "lawful.txt"}).output,
              testing::HasSubstr("the model gives [2,3]"));

  join("same-shap");
  const system::Completion misspelt = run({"check", "."});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.errors, testing::HasSubstr("infercheck.toml:2: no family"));

  join("broadcast");
  const RunResult result = check(1);
  ASSERT_THAT(verdicts_of(result), testing::ElementsAre("checked error"));
  EXPECT_THAT(result.findings[0].message, testing::HasSubstr("does not fit"));
  EXPECT_EQ(result.findings[0].file, "infercheck.toml");
  EXPECT_EQ(result.findings[0].line, 2);
}

TEST_F(OwnModels, ServeSiblingsAsAFamilyAndAnswerForThem) {
  fs::copy(INFERCHECK_SOURCE_DIR "/examples/halve", folder / "halve");
  write("twin/twin_infershape.cpp", operator_source("Twin", kUnaryPorts + ".ATTR(axis, Int, -1)", "y = x;"));
  write("infercheck.toml", "[operators.Twin]\nfamily = \"Halve\"\n");
  EXPECT_THAT(verdicts_of(report_of({"check", "twin", "--cases", "400"}, 1)),
              testing::Contains("reference error"));
  EXPECT_THAT(run({"list", "twin"}).output, testing::HasSubstr("the Halve family in halve/halve_model.cpp"));

  const auto ask = [&](const std::string& call) { return run({"infer", "--reference", "--src", ".", call}); };
  EXPECT_EQ(ask("Twin(x=float16[3,8])").output, "float16[3,4]\n");
  EXPECT_EQ(ask("Halve(x=float16[3,7])").output, "reject: breaks C2: That axis is even\n");
  EXPECT_EQ(ask("Halve(x=float16[3,8]) -> [3,8]").status, 1);
  write("rows.txt", "Twin(x=float16[8]) -> [4]\nTwin(x=float16[8]) -> [8]\nTwin(x=float16[8])\n");
  EXPECT_THAT(run({"replay", "--reference", "--src", ".", "rows.txt"}).output,
              testing::HasSubstr("1 passed, 1 failed, 1 unchecked"));

  write("infercheck.toml", "[operators.Halve]\nfamily = \"same-shape\"\n");
  EXPECT_THAT(run({"check", "."}).errors, testing::HasSubstr("infercheck.toml:2: Halve has both"));
  write("infercheck.toml", "");
  EXPECT_THAT(ask("Twin(x=float16[8])").errors, testing::HasSubstr("Twin: it has no model"));
}

TEST_F(OwnModels, MayBeANamedFamilyOutsideAnyOperator) {
  write_operator("Mine", "y = x;");
  write("models/vector_model.cpp", std::string(R"(#include "reference/family.h"
using namespace infercheck::reference;
static void rule(Call& call) { const Operand& x = call.input(0); if (x.rank() == 5) __builtin_trap(); )") +
                                       kVector + R"cpp(}
                                                       const Family kModel{
                                                           .name = "vector",
                                                           .operators = {"Pattern(a) -> b"},
                                                           .constraints = {semantic("C1", "x is a vector")},
                                                           .rule = rule};)cpp");
  write("infercheck.toml", "[operators.Mine]\nfamily = \"vector\"\n");
  EXPECT_EQ(run({"infer", "--reference", "--src", ".", "Mine(x=float16[3])"}).output, "valid\n");
  const system::Completion crashed =
      run({"infer", "--reference", "--src", ".", "Mine(x=float16[1,2,3,4,5])"});
  EXPECT_EQ(crashed.status, 2);
  EXPECT_THAT(crashed.errors, testing::HasSubstr("a fault in its model file"));
  EXPECT_THAT(check(1).problems, testing::IsEmpty());
}

TEST_F(OwnModels, StartFromASkeletonThatBuildsAndIsNeverOverwritten) {
  write("op/op_host/infershape.cpp",
        operator_source("MyOp", kUnaryPorts + R"(.ATTR(mode, String, "a, b").ATTR(pads, ListInt, {1, 2}))",
                        "y = x;"));
  const std::string printed = run({"model", "MyOp", "--src", "op"}).output;
  EXPECT_FALSE(fs::exists(folder / "op/tests/infercheck/my_op_model.cpp"));
  EXPECT_EQ(run({"model", "MyOp", "--src", "op", "--write"}).status, 0);
  EXPECT_EQ(read("op/tests/infercheck/my_op_model.cpp"), printed);
  EXPECT_THAT(check(1).findings, testing::ElementsAre(testing::Field(
                                     &Finding::message, testing::HasSubstr("still a skeleton"))));

  write("op/tests/infercheck/my_op_model.cpp", "// Mine.");
  EXPECT_EQ(run({"model", "MyOp", "--src", "op", "--write"}).status, 2);
  EXPECT_EQ(read("op/tests/infercheck/my_op_model.cpp"), "// Mine.");
}

}  // namespace
}  // namespace infercheck
