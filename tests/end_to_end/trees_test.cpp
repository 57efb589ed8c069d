#include "sandbox.h"

namespace infercheck {
namespace {

class OwnModel : public Sandbox {
 protected:
  OwnModel() { write("halve/op_host/halve.cpp", operator_source("Halve", kUnaryPorts, "y = x;")); }

  void write_model(const std::string& result) const {
    write("halve/halve_model.cpp", R"(#include "reference/family.h"
using namespace infercheck::reference;
static void halve(Call& call) {
  const Operand& x = call.input("x");
  call.require("C1", x.rank() == 1);
  call.output("y", )" + result + R"model(, x.dtype());
}
const Family kHalve{.operators = {"Halve(x) -> y"}, .constraints = {semantic("C1", "x is a vector")},
                    .rule = halve, .examples = {"(x=float16[8])"}};
)model");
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

class Tables : public Sandbox {
 protected:
  /// It takes only a size that no search would guess, and is wrong for an unknown first dim.
  Tables() {
    write("a/op_host/a.cpp", operator_source("OddSize", kUnaryPorts, R"(
      if (x.GetDimNum() != 2 || (x[1] >= 0 && uint64_t(x[1]) * 2654435761U % 1000003 != 7919ULL * 2654435761U % 1000003))
        return GRAPH_FAILED;
      if (x[1] < 0) return GRAPH_FAILED;
      y = x;
      if (x[0] < 0) y[0] = 1;)"));
  }

  const std::string table_ = "a/tests/st/rows.csv";
  const std::string header_ = "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,is_enabled\n";
  const std::string good_ = "good,odd_size,\"((4,7919),)\",('float16'),\"((4,7919),)\",\n";
  const std::string wrong_ = "wrong,odd_size,\"((4,7919),)\",('float16'),\"((5,),)\",1\n";
  const std::string broken_ = "broken,odd_size,\"((4,7919\",('float16'),(),1\n";
};

TEST_F(Tables, AnAgreeingRowIsATrustedWitness) {
  write(table_, header_ + good_);
  const RunResult result = report_of({"check", ".", "--cases", "50"}, 1);
  EXPECT_THAT(result.findings, testing::Contains(testing::AllOf(
                                   testing::Field(&Finding::cause, testing::Field(&Cause::law, Law::sound)),
                                   testing::Field(&Finding::trust, Trust::trusted))));
}

TEST_F(Tables, OtherRowsNeverGate) {
  write("a/op_host/a.cpp", operator_source("OddSize", kUnaryPorts, "y = x;"));
  write(table_, header_ + wrong_ + broken_ + "other,no_such_op,(),(),(),1\n");
  write("a/tests/st/empty.csv", "");
  const RunResult result = report_of({"check", ".", "--cases", "50"}, 0);
  ASSERT_THAT(verdicts_of(result), testing::ElementsAre("expectation note", "expectation note"));
  EXPECT_THAT(result.findings, testing::Contains(testing::AllOf(testing::Field(&Finding::file, table_),
                                                                testing::Field(&Finding::line, 3))));
}

TEST_F(Tables, ReplayAccountsForEveryRow) {
  write(table_, "\xEF\xBB\xBFMy rows\r\n,,\r\n" + header_ + broken_ + "\r\n" + good_ + wrong_ +
                    "off,odd_size,(),(),(),FALSE\nragged,odd_size,(4,5),(),(),1,2\n");
  write("api.csv", "API_Name;tensor_view_shapes\nx;y\n");
  const system::Completion done = run({"replay", "--src", ".", "--op", "Odd*", table_, "api.csv"});
  EXPECT_EQ(done.status, 2);
  for (const char* part : {"rows.csv:7: error", "1 disabled row", "1 table", "1 passed, 1 failed"})
    EXPECT_THAT(done.output, testing::HasSubstr(part));
  EXPECT_THAT(done.errors, testing::HasSubstr("rows.csv:4: row 'broken': input_shapes: expected"));
  EXPECT_THAT(done.errors, testing::HasSubstr("rows.csv:9: row 'ragged': it has 8 cells, and the header 6"));
}

TEST_F(Tables, AModelAnswersRowsToo) {
  write("add.csv",
        "Op_Name\tInput_Shapes\tOutput_Shapes\nadd\t((2,1),(3,))\t((2,3),)\nadd\t((2,),(2,))\t((3,),)\n");
  EXPECT_THAT(run({"replay", "--reference", "add.csv"}).output, testing::HasSubstr("1 passed, 1 failed"));
}

/// Trees in the styles of other repositories.
class Styles : public Sandbox {
 protected:
  static std::string definition(const std::string& dtype, const std::string& more) {
    return R"(#include "register/op_def_registry.h"
namespace ops {
class Twice : public OpDef {
 public:
  explicit Twice(const char* name) : OpDef(name) {
    this->Input("x").ParamType(REQUIRED).DataType({ge::)" +
           dtype + R"(}).Format({ge::FORMAT_ND});
    this->Output("y").ParamType(REQUIRED).DataType({ge::)" +
           dtype + "}).Format({ge::FORMAT_ND});" + more + R"(
  }
};
OP_ADD(Twice);
})";
  }

  std::string answer(const std::string& text) const {
    const system::Completion done = run({"infer", "--src", ".", text});
    return done.output + done.errors;
  }
};

TEST_F(Styles, AGeneratedProjectNeedsNoneOfItsTiling) {
  write("Twice/op_host/twice_tiling.h", R"(#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(TwiceTilingData)
  TILING_DATA_FIELD_DEF(uint32_t, size);
  TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
  TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
  TILING_DATA_FIELD_DEF_STRUCT(LayerNormTiling, norm);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Twice, TwiceTilingData)
})");
  write("Twice/op_host/twice.cpp", R"(#include "twice_tiling.h"
#include "register/op_def_registry.h"
using namespace matmul_tiling;
using namespace AscendC;
namespace optiling {
void InAnotherLibrary();
static uint32_t Room(const ge::Shape& shape, LayerNormTiling& out) { return AscendC::UnheardOfTmpSize(shape); }
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  InAnotherLibrary();  // }
  return AscendC::UnheardOfTiling("}", context->Unheard());
}
}
namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {100 / context->GetInputShape(0)->GetDim(0)};
  return GRAPH_SUCCESS;
}
}
)" + definition("DT_FLOAT", R"(this->SetInferShape(ge::InferShape);
    this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");)"));
  EXPECT_EQ(answer("Twice(x=float32[5])"), "[20]\n");
  EXPECT_THAT(
      report_of({"check", ".", "--cases", "200"}, 1).findings,
      testing::Contains(testing::AllOf(
          testing::Field(&Finding::cause, testing::Field(&Cause::law, Law::no_crash)),
          testing::Field(&Finding::file, "Twice/op_host/twice.cpp"), testing::Field(&Finding::line, 15))));
}

TEST_F(Styles, AnOldStyleFunctionIsNamedUnlessANewOneReplacesIt) {
  const auto old_style = [](const std::string& op) {
    return "\nIMPLEMT_INFERFUNC(" + op +
           ", Old) { return op.update_output_desc_y(op.get_input_desc_x()); }\n" + "INFER_FUNC_REG(" + op +
           ", Old);\n";
  };
  write("op_proto/aged.cc", old_style("Aged"));
  write("op_proto/both.cc", operator_source("Both", kUnaryPorts, "y = x;") + old_style("Both"));
  const RunResult result = report_of({"check", ".", "--cases", "50"}, 1);
  EXPECT_EQ(result.operators.size(), 2U);
  ASSERT_THAT(verdicts_of(result), testing::ElementsAre("checked error"));
  EXPECT_EQ(result.findings[0].op, "Aged");
  EXPECT_THAT(result.findings[0].message, testing::HasSubstr("INFER_FUNC_REG"));
}

TEST_F(Styles, EveryOpDefCountsAndLogMacrosMayBeWrapped) {
  write("src/twice/cores/twice_def.cpp", definition("DT_FLOAT", ""));
  write("src/twice/cpus/twice_def.cpp", definition("DT_INT8", ""));
  write("utils/inc/log/ops_log.h", R"(#include "toolchain/slog.h"
#include "base/err_msg.h"
#define MY_LOGE(name, format, ...) do { \
    if (CheckLogLevel(OP, DLOG_ERROR) == 1) dlog_error(OP, "[%s] " format, name, ##__VA_ARGS__); \
    dlog_debug(OP, "left"); REPORT_INNER_ERR_MSG("EZ9999", format, ##__VA_ARGS__); } while (0))");
  write("src/twice/twice_proto.cc", R"(#include <register/op_impl_registry.h>
#include "log/ops_log.h"
static ge::graphStatus Shape(gert::InferShapeContext* context) {
  if (context->GetInputShape(0)->GetDimNum() == 3) { MY_LOGE("Twice", "rank %d", 3); return ge::GRAPH_FAILED; }
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Type(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0) == ge::DT_INT8 ? ge::DT_BOOL : ge::DT_FLOAT);
}
IMPL_OP_INFERSHAPE(Twice).InferShape(Shape).InferDataType(Type);)");
  EXPECT_EQ(answer("Twice(x=float32[1,2,3])"), "reject: rank 3\n");
  EXPECT_THAT(report_of({"check", ".", "--cases", "300"}, 1).findings,
              testing::Contains(
                  testing::AllOf(testing::Field(&Finding::cause, testing::Field(&Cause::law, Law::dtype)),
                                 testing::Field(&Finding::witness, testing::HasSubstr("int8")))));
}

}  // namespace
}  // namespace infercheck
