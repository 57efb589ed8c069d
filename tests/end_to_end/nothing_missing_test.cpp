#include "gate_fixture.h"
#include "law_case.h"

namespace infercheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// The tree has the sound operator Good, and declares B.
class NothingMissing : public Gate {
 protected:
  const std::string source = "b/op_host/b.cpp";
  const std::string faulty = R"(#include "register/op_def_registry.h"
static ge::graphStatus Infer(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {context->GetInputShape(0)->GetDim(0) == -1 ? -7 : 1};
  return ge::GRAPH_SUCCESS;
}
)";

  NothingMissing() {
    fs::remove_all(folder / "ops/Bad");
    write("b/op_graph/b_proto.h", "REG_OP(B)" + kUnaryPorts + ".OP_END_FACTORY_REG(B)\n");
  }

  static std::string definition(const std::string& body) {
    return "namespace ops { struct B : OpDef { explicit B(const char* name) : OpDef(name) {" + body +
           "} };\nOP_ADD(B); }\n";
  }
};

TEST_F(NothingMissing, WhateverRegistersAnOperatorItIsChecked) {
  write("common/inner.h",
        "#define OP_BIND(op, f) IMPL_OP_INFERSHAPE(op).InferShape(f)\n#define CHAIN .InferShape(Infer)\n");
  write("common/outer.h", "#include \"inner.h\"\n#define Bind(op) OP_BIND(op, Infer)\n");
  write("common/whole.inc", "IMPL_OP_INFERSHAPE(B).InferShape(Infer);\n");
  write("common/binder.cpp",
        "#include \"register/op_impl_registry.h\"\n"
        "int Add(const char* op, UINT32 (*f)(gert::InferShapeContext*)) { gert::OpImplRegisterV2 r = "
        "gert::OpImplRegisterV2(op).InferShape(f); return 0; }\n");
  const std::string add = "int Add(const char*, UINT32 (*)(gert::InferShapeContext*));\n";
  for (const std::string& registration : Words{
           "#include <outer.h>\nnamespace ops {\n  Bind(B);\n}", "#include \"inner.h\"\nIMPL_OP(B) CHAIN;",
           "#include \"whole.inc\"",
           "#ifndef OFF\n#define REG(n) IMPL_OP(n).InferShape(Infer)\n#else\n#define REG(n)\n#endif\nREG(B);",
           "#ifdef UT\n#include <gtest/gtest.h>\n#endif\nIMPL_OP_OPTILING(B).InferShape(Infer);",
           add + "static int added = Add(\"B\", Infer);",
           "static void Fill(ops::OpDef& def) { def.SetInferShape(Infer); }\n" +
               definition("Input(\"x\"); Output(\"y\"); Fill(*this);")}) {
    write(source, faulty + registration + "\n");
    EXPECT_THAT(check({}, 1), Contains("B well-formed new")) << registration;
  }
  write(source, "#include \"outer.h\"\nint broken = ;\nBind(B);\n");
  EXPECT_THAT(check({}, 1), ElementsAre("B checked new"));
}

TEST_F(NothingMissing, WhatYieldsNoOperatorIsCountedAndListed) {
  write(source, faulty);
  const RunResult result = report_of(checking({}), 0);
  EXPECT_THAT(result.unchecked,
              ElementsAre(Unchecked{"B", "b/op_graph/b_proto.h", 1, "no shape or dtype function"},
                          Unchecked{"Infer", source, 2, "function never registered"}));
  EXPECT_THAT(run(checking({})).output,
              AllOf(HasSubstr("; 2 not checked\n"), HasSubstr("b/op_host/b.cpp:2")));
  EXPECT_THAT(run({"list"}).output, HasSubstr("function never registered"));
  run(checking({"--shard", "1/2", "--json", "1.json"}));
  run(checking({"--shard", "2/2", "--json", "2.json"}));
  EXPECT_EQ(report_of({"merge", "1.json", "2.json"}, 0).unchecked, result.unchecked);
}

TEST_F(NothingMissing, ADtypeFunctionAloneIsCheckedAndIsNoShapeFunction) {
  write(source, faulty + "IMPL_OP(B)" + dtype_function("ge::DT_INT8") + ";\n");
  EXPECT_THAT(check({}, 1), ElementsAre("B dtype new", "B declaration new"));
  const std::string dtypes = dtype_function("c->GetInputDataType(0)") + ";\n";
  write(source, faulty + "IMPL_OP(B).InferShape(Infer)" + dtypes);
  commit();
  write(source, faulty + "IMPL_OP(B)" + dtypes);
  EXPECT_THAT(check({}, 0), testing::IsEmpty());
  EXPECT_EQ(report_of(checking({"--changed-since", "HEAD"}), 1).findings.at(0).cause.subject,
            "removed shape function");
}

TEST_F(NothingMissing, AnOutputThatFollowsAnInputHasItsShape) {
  fs::remove_all(folder / "b/op_graph");
  const std::string head = "#include \"register/op_def_registry.h\"\n";
  write(source, head + definition(R"(Input("w"); Input("x"); Output("y").Follow("x");)"));
  EXPECT_THAT(run({"infer", "B(w=float16[1], x=float16[2,-1])"}).output, HasSubstr("[2,-1]"));
  write(source, head + definition(R"(Input("x"); Output("y").Follow("x"); Output("forgotten");)"));
  EXPECT_THAT(check({}, 1), ElementsAre("B well-formed new"));
}

TEST_F(NothingMissing, AnOperatorThatAcceptsNothingSaysWhereAndWhy) {
  const auto message = [&](const std::string& body) {
    write(source_of("Good"), operator_source("Good", kWithConstant, body));
    const RunResult result = report_of(checking({}), 1);
    return std::ranges::find(result.findings, Law::checked, [](const Finding& it) { return it.cause.law; })
        ->message;
  };
  EXPECT_THAT(
      message("OP_CHECK_IF(x.GetDimNum() < 99, OP_LOGE(context, \"too few dims\"), return GRAPH_FAILED);"),
      AllOf(HasSubstr("reject: too few dims"),
            HasSubstr("Good_infershape.cpp:" + std::to_string(kBodyLine))));
  EXPECT_THAT(message(kReadConstant + "if (data == nullptr) return GRAPH_FAILED;"),
              HasSubstr("reads the values of size, which needs `.InputsDataDependency({1})`"));
}

TEST_F(NothingMissing, ATreesOwnLogLayerGivesTheReasonForARefusal) {
  write(source_of("Good"), "#include <alog_pub.h>\n" + operator_source("Good", kUnaryPorts, R"(
    if (AlogCheckDebugLevel(OP, DLOG_ERROR) == 1) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "rank %zu", x.GetDimNum());
    return GRAPH_FAILED;)"));
  EXPECT_THAT(run({"infer", "Good(x=float16[2,3])"}).output, HasSubstr("reject: rank 2"));
}

TEST_F(NothingMissing, ACMakeFileReachesTheOperatorsThatTakeAMacroFromIt) {
  write(source_of("Uses"),
        operator_source("Uses", kUnaryPorts, "y = x;\nif (x.GetDimNum() > MOST) return GRAPH_FAILED;"));
  write("CMakeLists.txt", "add_definitions(-DMOST=8)\n");
  commit();
  write("CMakeLists.txt", "");
  EXPECT_THAT(check({"--changed-since", "HEAD"}, 1), ElementsAre("Uses checked new"));
  EXPECT_THAT(operators_checked({"--changed-since", "HEAD"}), ElementsAre("Uses"));
}

}  // namespace
}  // namespace infercheck
