#include "sandbox.h"

namespace infercheck {
namespace {

class OwnModel : public Sandbox {
 protected:
  OwnModel() { write("halve/op_host/halve.cpp", operator_source("Halve", kUnaryPorts, "y = x;")); }

  void write_model(const std::string& result) const {
    write("halve/halve_model.cpp",
          R"cpp(#include "reference/family.h"
                using namespace infercheck::reference;
                static void halve(Call& call) {
                  const Operand& x = call.input("x");
                  call.require("C1", x.rank() == 1);
  call.output("y",)cpp" +
              result +
              R"cpp(                    , x.dtype());
                                        }
                                        const Family kHalve{.operators = {"Halve(x) -> y"},
                                                            .constraints = {semantic("C1", "x is a vector")},
                                                            .rule = halve,
                                                            .examples = {"(x=float16[8])"}};
          )cpp");
  }
};

TEST_F(OwnModel, JudgesItsOperator) {
  write_model("x.with(0, x[0] / 2)");
  const RunResult result = report_of({"check", ".", "--cases", "300"}, 1);
  EXPECT_TRUE(result.operators.at(0).model);
  EXPECT_THAT(verdicts_of(result), testing::Contains("reference error"));
}

TEST_F(OwnModel, OneThatDoesNotCompileIsNamed) {
  write_model("mistyped");
  const RunResult result = report_of({"check", ".", "--cases", "300"}, 1);
  ASSERT_THAT(verdicts_of(result), testing::ElementsAre("checked error"));
  EXPECT_THAT(result.findings[0].message, testing::HasSubstr("its model halve/halve_model.cpp"));
  EXPECT_EQ(result.findings[0].line, 6);
}

}  // namespace
}  // namespace infercheck
