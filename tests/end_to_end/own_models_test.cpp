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

TEST_F(OwnModels, StartFromASkeletonThatBuildsAndIsNeverOverwritten) {
  write("op/infershape.cpp",
        operator_source("MyOp", kUnaryPorts + R"(.ATTR(mode, String, "a, b").ATTR(pads, ListInt, {1, 2}))",
                        "y = x;"));
  const std::string printed = run({"model", "MyOp", "--src", "op"}).output;
  EXPECT_FALSE(fs::exists(folder / "op/my_op_model.cpp"));
  EXPECT_EQ(run({"model", "MyOp", "--src", "op", "--write"}).status, 0);
  EXPECT_EQ(read("op/my_op_model.cpp"), printed);
  EXPECT_THAT(check(1).findings, testing::ElementsAre(testing::Field(
                                     &Finding::message, testing::HasSubstr("still a skeleton"))));

  write("op/my_op_model.cpp", "// Mine.");
  EXPECT_EQ(run({"model", "MyOp", "--src", "op", "--write"}).status, 2);
  EXPECT_EQ(read("op/my_op_model.cpp"), "// Mine.");
}

}  // namespace
}  // namespace infercheck
