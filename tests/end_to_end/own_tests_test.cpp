#include "gate_fixture.h"
#include "law_case.h"

// A tree's own GoogleTest files: running them, and what the other commands take from them.
namespace infercheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

const std::string kScalePorts =
    ".INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT})).OPTIONAL_INPUT(bias, TensorType({DT_FLOAT}))"
    ".OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT})).ATTR(by, Int, 2)";
const std::string kScaleStart = kPassUnknownRank + R"(const int64_t* by = context->GetAttrs()->GetInt(0);
  if (x.GetDimNum() != 2 || by == nullptr || *by < 1 || *by > 8 || x.GetDim(1) > 1 << 20) return GRAPH_FAILED;
  y = x;
)";
const std::string kScalesRightly = "if (x.GetDim(1) >= 0) y.SetDim(1, x.GetDim(1) * *by);";
const std::string kScalesUnknowns = "y.SetDim(1, x.GetDim(1) * *by);";
const std::string kScaleTests = "scale/tests/ut/op_host/test_scale_infershape.cpp";
const std::string kExecutorHeaders = "#include <gtest/gtest.h>\n#include \"infershape_case_executor.h\"\n";

/// `ending` follows the call in ExecuteTestCase.
std::string para_test(const std::string& name, const std::string& dims, const std::string& ending) {
  return "TEST(Scale, " + name + ") {\n  gert::InfershapeContextPara para(\"Scale\", {{{" + dims + ", " +
         dims +
         "}, ge::DT_FLOAT, ge::FORMAT_ND}, {{{}, {}}, ge::DT_FLOAT, ge::FORMAT_ND}}, {{{{}, {}}, "
         "ge::DT_FLOAT, ge::FORMAT_ND}},\n"
         "      {{\"by\", Ops::Vision::AnyValue::CreateFrom<int64_t>(3)}});\n  ExecuteTestCase(para, " +
         ending + ");\n}\n";
}

const std::string kUsualTest = para_test("Usual", "{32, 100}", "ge::GRAPH_SUCCESS, {{32, 300}}");

class OwnTests : public Gate {
 protected:
  OwnTests() {
    fs::remove_all(folder / "ops");
    write_scale(kScalesRightly);
    write(kScaleTests, kExecutorHeaders + kUsualTest);
  }

  void write_scale(const std::string& ending) const {
    write("scale/op_host/scale.cpp", operator_source("Scale", kScalePorts, kScaleStart + ending,
                                                     dtype_function("c->GetInputDataType(0)")));
  }
};

TEST_F(OwnTests, RunInEachStyle) {
  write("scale/op_graph/scale_proto.h", "#include \"graph/operator_reg.h\"\nnamespace ge { REG_OP(Scale)" +
                                            kScalePorts + ".OP_END_FACTORY_REG(Scale) }");
  write("tests/ut/common/any_value.h", "#error the tree's own helper needs the toolkit");
  write("scale/tests/ut/op_host/test_styles.cpp", R"(#include <gtest/gtest.h>
    #include "../../../../tests/ut/common/any_value.h"
    #include "../../../op_graph/scale_proto.h"
    #include "base/context_builder/op_infer_datatype_context_builder.h"
    #include "kernel_run_context_facker.h"
    #include "ut_op_common.h"
    TEST(Styles, Faker) {
      gert::StorageShape x{{4, 5}, {4, 5}};
      auto holder = gert::InferShapeContextFaker().NodeIoNum(2, 1).InputShapes({&x, nullptr})
                        .NodeAttrs({{"by", Ops::NN::AnyValue::CreateFrom<int64_t>(2)}}).Build();
      auto* context = holder.GetContext<gert::InferShapeContext>();
      ASSERT_EQ(gert::OpImplRegistry::GetInstance().GetOpImpl("Scale")->infer_shape(context), ge::GRAPH_SUCCESS);
      EXPECT_EQ(*context->GetOutputShape(0), gert::Shape({4, 10}));
      EXPECT_EQ(context->GetOptionalInputShape(1), nullptr);
    }
    TEST(Styles, Builder) {
      auto holder = gert::OpInferDataTypeContextBuilder().OpType("Scale").IONum(1, 1)
                        .InputTensorDesc(0, ge::DT_FLOAT16, ge::FORMAT_ND, ge::FORMAT_ND).Build();
      gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Scale")->infer_datatype(holder.GetContext());
      EXPECT_EQ(holder.GetContext()->GetOutputDataType(0), ge::DT_FLOAT16);
    }
    TEST(Styles, GraphNode) {
      ge::op::Scale op;
      op.UpdateInputDesc("x", create_desc({-1, 7}, ge::DT_FLOAT16));
      ASSERT_EQ(InferShapeTest(op, {{"by"}}), ge::GRAPH_SUCCESS);
      EXPECT_EQ(op.GetOutputDesc("y").GetShape().GetDims(), std::vector<int64_t>({-1, 14}));
      ASSERT_EQ(op.set_attr_by(4).InferShapeAndType(), ge::GRAPH_SUCCESS);
      EXPECT_EQ(op.GetOutputDesc(0).GetShape().GetDim(1), 28);
      EXPECT_EQ(op.GetOutputDesc(0).GetDataType(), ge::DT_FLOAT16);
    })");
  const system::Completion done = run({"test"});
  EXPECT_EQ(done.status, 0) << done.errors;
  EXPECT_THAT(done.output, EndsWith("2 test files\n4 passed, 0 failed\n"));
  EXPECT_THAT(run({"test", "--filter", "Styles.*:-*Faker"}).output, EndsWith("2 passed, 0 failed\n"));
  EXPECT_EQ(run({"test", "--filter", "Nothing.*"}).status, 2);
}

TEST_F(OwnTests, UseTheTreesOwnHelpersWhereOursLackSomething) {
  write("tests/ut/common/infershape_case_executor.h",
        "#include \"op_infer_shape_context_builder.h\"\n"
        "#include \"base/registry/op_impl_space_registry_v2.h\"\nint64_t ScaledWidth(const char* op, int64_t "
        "width);");
  write("tests/ut/common/infershape_case_executor.cpp", R"(#include "infershape_case_executor.h"
    int64_t ScaledWidth(const char* op, int64_t width) {
      gert::Tensor x({{1, width}, {1, width}}, {}, ge::DT_FLOAT);
      auto holder = gert::OpInferShapeContextBuilder().IONum(1, 1).InputTensors({&x}).AppendAttr(int64_t{2}).Build();
      gert::OpImplSpaceRegistryV2().GetOpImpl(op)->infer_shape(holder.GetContext());
      return holder.GetContext()->GetOutputShape(0)->GetDim(1);
    })");
  write(kScaleTests, kExecutorHeaders + "TEST(Scale, Own) { EXPECT_EQ(ScaledWidth(\"Scale\", 6), 12); }");
  EXPECT_THAT(run({"test"}).output, EndsWith("1 passed, 0 failed\n"));
}

TEST_F(OwnTests, OneBrokenTestOrFileCostsOnlyItself) {
  write_scale("if (x.GetDim(0) == 13) { std::vector<int64_t> few(2); y.SetDim(0, few.data()[2]); }" +
              kScalesRightly);
  write(kScaleTests, kExecutorHeaders + para_test("Overruns", "{13, 1}", "ge::GRAPH_SUCCESS") +
                         "TEST(Scale, Dies) { abort(); }\n" +
                         para_test("Wrong", "{2, 2}", "ge::GRAPH_SUCCESS, {{2, 5}}") + kUsualTest);
  write("scale/tests/ut/op_host/test_broken_infershape.cpp",
        kExecutorHeaders + kUsualTest + "int broken = ;\n");
  const system::Completion done = run({"test", "--junit", "tests.xml"});
  EXPECT_EQ(done.status, 1) << done.errors;
  EXPECT_THAT(done.output,
              AllOf(HasSubstr("crashes (heap-buffer-overflow)"),
                    HasSubstr("Scale.Dies fails\n  the test crashes (SIGABRT)"),
                    HasSubstr("test_scale_infershape.cpp:12: error: Scale.Wrong fails\n  output 0 is [2,6], "
                              "and the test expects [2,5]"),
                    HasSubstr("test_broken_infershape.cpp:8: error"), EndsWith("1 passed, 4 failed\n")));
  EXPECT_THAT(read("tests.xml"), HasSubstr(R"(tests="5" failures="3" errors="1" skipped="0")"));

  const RunResult report = report_of({"check", "--cases=500", "--law", "expectation"}, 1);
  EXPECT_THAT(verdicts_of(report), testing::UnorderedElementsAre("expectation error", "expectation error",
                                                                 "expectation error", "checked warning"));
  EXPECT_THAT(verdicts_of(report_of({"check", "--cases=500", "--law", "expectation", "--no-tests"}, 0)),
              testing::IsEmpty());
}

TEST_F(OwnTests, NoTestIsNoPass) {
  fs::remove(folder / kScaleTests);
  const system::Completion done = run({"test"});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.errors, HasSubstr("no GoogleTest file"));
}

TEST_F(OwnTests, ATestMayCallAnOperatorFromOutsideThePaths) {
  write("copy/op_host/copy.cpp", operator_source("Copy", kUnaryPorts, "y = x;"));
  write("copy/tests/test_copy_infershape.cpp", kExecutorHeaders + kUsualTest);
  EXPECT_THAT(run({"test", "copy"}).output, EndsWith("1 passed, 0 failed\n"));
  fs::remove_all(folder / "scale");
  EXPECT_THAT(run({"test"}).output,
              HasSubstr("it looks up Scale, for which the tree registers no such function"));
  EXPECT_THAT(verdicts_of(report_of({"check", "--cases=500"}, 0)), testing::ElementsAre("checked warning"));
}

TEST_F(OwnTests, AFindingShowsTheTestsCallAndBecomesATestThatTheFixPasses) {
  write_scale(kScalesUnknowns);
  const Finding found = folded_report_of({"check", "--cases=500"}, 1).findings.at(0);
  EXPECT_EQ(found.twin, "Scale(x=float32[32,100], by=3)");
  EXPECT_EQ(found.trust, Trust::trusted);
  EXPECT_THAT(run({"explain", found.id, "--gtest"}).output, HasSubstr("Ops::Vision::AnyValue"));
  EXPECT_THAT(run({"save", found.id, "--gtest"}).output, HasSubstr(kScaleTests + ":11: saved"));
  EXPECT_THAT(run({"save", found.id, "--gtest"}).output, HasSubstr("already holds"));
  EXPECT_THAT(run({"test"}).output, AllOf(HasSubstr("output 0 is [32,-3], and the test expects [32,-1]"),
                                          EndsWith("1 passed, 1 failed\n")));
  write_scale(kScalesRightly);
  EXPECT_THAT(run({"test"}).output, EndsWith("2 passed, 0 failed\n"));
}

TEST_F(OwnTests, ACaseThatHasLeftItsEvidenceIsNotTrusted) {
  write_scale("if (*by == 5) y.SetDim(0, x.GetDim(0) / 2);" + kScalesRightly);
  const Finding found = folded_report_of({"check"}, 1).findings.at(0);
  EXPECT_EQ(found.twin, "Scale(x=float32[32,100], by=5)");
  EXPECT_EQ(found.trust, Trust::plausible);
}

TEST_F(OwnTests, ACallWithUnknownDimsGivesADerivedTwin) {
  write_scale("if (x.GetDim(0) > 0) " + kScalesUnknowns);
  write(kScaleTests, kExecutorHeaders + para_test("Batch", "{-1, 100}", "ge::GRAPH_SUCCESS"));
  EXPECT_THAT(report_of({"check", "--cases=500"}, 1).findings,
              Contains(AllOf(testing::Field(&Finding::twin, "Scale(x=float32[16,100], by=3)"),
                             testing::Field(&Finding::trust, Trust::derived))));
}

TEST_F(OwnTests, ACallThatFailsItsTestIsNoEvidence) {
  write_scale(kScalesUnknowns);
  write(kScaleTests, kExecutorHeaders + para_test("Wrong", "{32, 100}", "ge::GRAPH_SUCCESS, {{32, 301}}"));
  EXPECT_THAT(report_of({"check", "--cases=500", "--law", "well-formed"}, 1).findings,
              testing::Each(testing::Field(&Finding::trust, Trust::plausible)));
}

TEST_F(OwnTests, OnlyATestThatFailsOnTheBaseSaysThatAChangeIsMeant) {
  const std::string lax = kExecutorHeaders + para_test("Usual", "{32, 100}", "ge::GRAPH_SUCCESS");
  write(kScaleTests, lax);
  commit();
  EXPECT_THAT(run({"test", "--changed-since", "HEAD"}).errors, HasSubstr("reaches no test"));
  write_scale("if (x.GetDim(1) >= 0) y.SetDim(1, x.GetDim(1) * *by + 1);");
  write(kScaleTests, lax + para_test("AlsoLax", "{8, 8}", "ge::GRAPH_SUCCESS"));
  EXPECT_THAT(verdicts_of(report_of({"check", "--changed-since", "HEAD"}, 1)), Contains("unchanged error"));
  write(kScaleTests, lax + para_test("Padded", "{8, 8}", "ge::GRAPH_SUCCESS, {{8, 25}}"));
  EXPECT_THAT(report_of({"check", "--changed-since", "HEAD"}, 0).findings,
              Contains(testing::Field(&Finding::status, FindingStatus::intended)));
  EXPECT_THAT(run({"test", "--changed-since", "HEAD"}).output, EndsWith("2 passed, 0 failed\n"));
}

TEST_F(OwnTests, RefusingATestsCallFailsAPullRequestThatDeletesTheTest) {
  write(kScaleTests, kExecutorHeaders + kUsualTest + para_test("Wrong", "{2, 2}", "ge::GRAPH_FAILED"));
  commit();
  write(kScaleTests, read(kScaleTests) + "// edited\n");
  EXPECT_THAT(report_of({"check", "--changed-since", "HEAD"}, 0).findings,
              Contains(testing::Field(&Finding::status, FindingStatus::old)));
  write_scale("if (*by == 3) return GRAPH_FAILED;" + kScalesRightly);
  fs::remove(folder / kScaleTests);
  EXPECT_THAT(verdicts_of(report_of({"check", "--changed-since", "HEAD"}, 1)), Contains("unchanged error"));
  EXPECT_THAT(verdicts_of(report_of({"check", "--changed-since", "HEAD", "--no-tests"}, 0)),
              Not(Contains("unchanged error")));
}

TEST_F(OwnTests, BenchTimesTheirCalls) {
  EXPECT_THAT(report_of({"bench"}, 0).latencies,
              Contains(testing::Field(&Latency::call, "Scale(x=float32[32,100], by=3)")));
}

}  // namespace
}  // namespace infercheck
