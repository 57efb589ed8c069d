#include "gate_fixture.h"

// Tiling functions: their laws, and how each command covers them.
namespace infercheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// `body` sees the input's size as `n`. It may change `blocks` and `data`, or return.
std::string tiling_source(const std::string& body, const std::string& registration = "") {
  return R"(#include "register/op_impl_registry.h"
    #include "log/log.h"
    #include "ascendc/host_api/tiling/template_argument.h"
    #include "tiling/platform/platform_ascendc.h"
    ASCENDC_TPL_ARGS_DECL(Copy, ASCENDC_TPL_UINT_DECL(mode, 4, ASCENDC_TPL_UI_LIST, 5, 6, 7));
    ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, 5, 7)));
    struct Info { int64_t cores; };
    struct Data { int64_t size; int32_t steps[2]; };
    static ge::graphStatus Parse(gert::TilingParseContext* context) {
      context->GetCompiledInfo<Info>()->cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
      return ge::GRAPH_SUCCESS;
    }
    static ge::graphStatus Tile(gert::TilingContext* context) {
      const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
      const int64_t n = x.GetShapeSize();
      if (n < 0) return ge::GRAPH_FAILED;
      uint32_t blocks = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
      Data& data = *context->GetTilingData<Data>() = {n, {1, 2}};
      context->SetTilingKey(GET_TPL_TILING_KEY(7));
      context->GetWorkspaceSizes(1)[0] = 64;
      )" +
         body + R"(
      context->SetBlockDim(blocks);
      return ge::GRAPH_SUCCESS;
    }
    IMPL_OP_OPTILING(Copy).Tiling(Tile).TilingParse<Info>(Parse))" +
         registration + ";\n";
}

class Tiling : public Gate {
 protected:
  Tiling() {
    fs::remove_all(folder / "ops");
    write("copy/op_host/copy_infershape.cpp", operator_source("Copy", kUnaryPorts, "y = x;"));
    tile("");
  }

  void tile(const std::string& body) const { write("copy/op_host/copy_tiling.cpp", tiling_source(body)); }

  void configure_chips() const {
    write("copy/op_host/copy_def.cpp", R"(#include "register/op_def_registry.h"
      namespace ops { struct Copy : OpDef { explicit Copy(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b").AddConfig("ascend950");
      } }; OP_ADD(Copy); })");
  }

  /// `law severity` for each finding of tiling.
  Words audit(int status, Words options = {}) const {
    options.insert(options.begin(), {"check", ".", "--tiling", "--cases=1500"});
    RunResult report = report_of(options, status);
    std::erase_if(report.findings, [](const Finding& it) { return !is_of_tiling(it); });
    return verdicts_of(report);
  }

  std::string answer(const std::string& call) const { return run({"infer", "--tiling", call}).output; }
};

struct TilingFault {
  std::string title;
  std::string body;
  std::string verdict;
};

void PrintTo(const TilingFault& fault, std::ostream* out) { *out << fault.title; }

class TilingLaw : public Tiling, public testing::WithParamInterface<TilingFault> {};

TEST_P(TilingLaw, ReportsTheFaultAlone) {
  tile(GetParam().body);
  EXPECT_THAT(audit(GetParam().verdict.ends_with("error") ? 1 : 0), ElementsAre(GetParam().verdict))
      << read("report.json");
}

INSTANTIATE_TEST_SUITE_P(
    Each, TilingLaw,
    testing::ValuesIn(std::vector<TilingFault>{
        {"row_past_buffer", "if (n > 0) data.steps[0] = 7 % (n < 49152 ? 1 : 0);", "no-crash error"},
        {"empty_output", "data.steps[0] = 7 / n;", "no-crash warning"},
        {"no_blocks", "if (n > 0 && n < 8) blocks = n / 8;", "block-dim error"},
        {"too_many_blocks", "if (n > 0 && n < 1 << 20) blocks = n;", "block-dim error"},
        {"unselected_key", "if (n == 6) context->SetTilingKey(GET_TPL_TILING_KEY(6));", "tiling-key error"},
        {"undeclared_key", "if (n == 6) context->SetTilingKey(GET_TPL_TILING_KEY(9));", "tiling-key error"},
        {"workspace_unset", "context->GetWorkspaceSizes(2);", "tiling-data error"},
        {"data_unset", "if (n == 6) context->GetRawTilingData()->SetDataSize(0);", "tiling-data error"},
        {"error_ignored", R"(if (n == 6) OP_LOGE(context->GetNodeName(), "six");)", "logged-error error"},
        {"kept_state", "static int64_t most; most = std::max(most, n); data.size = most;",
         "deterministic error"},
        {"bytes_wrap",
         "if (n > 1 << 30) return ge::GRAPH_FAILED;\n const uint32_t m = n; data.size = m * 16U;",
         "tiling-size error"},
        {"size_cast", "data.size = static_cast<uint32_t>(n);", "tiling-size warning"},
        {"other_output",
         "if (context->GetOutputShape(0)->GetStorageShape() != (x.GetDimNum() == 2 ? gert::Shape{x[0], 7} : "
         "x)) "
         "return ge::GRAPH_FAILED;",
         "tiling-agrees error"},
        {"scalar_refused", "if (x.IsScalar()) return ge::GRAPH_FAILED;", "tiling-agrees warning"},
        {"accepts_nothing", "return ge::GRAPH_FAILED;", "checked warning"},
        {"needs_a_cluster", "HcclCMDType kind;", "checked warning"},
        {"does_not_compile", "int = ;", "checked error"},
    }),
    [](const auto& info) { return info.param.title; });

TEST_F(Tiling, IsRunOnlyWhenAskedAndOtherwiseCounted) {
  EXPECT_THAT(audit(0), IsEmpty());
  EXPECT_GT(read_report().operators.at(0).tiling.accepted, 0U);
  tile("blocks = 0;");
  const system::Completion without = run(checking({}));
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.output, HasSubstr("1 tiling function was not run"));
  write("infercheck.toml", "tiling = true\n");
  EXPECT_EQ(run(checking({})).status, 1);
  write("infercheck.toml", "tiling = 1\n");
  EXPECT_THAT(run(checking({})).errors, HasSubstr("must be true or false"));
}

TEST_F(Tiling, SuccessWithNothingSetIsOneFindingAtItsRegistration) {
  write("copy/op_host/copy_tiling.cpp",
        "#include \"register/op_impl_registry.h\"\n\n"
        "IMPL_OP_OPTILING(Copy).Tiling([](gert::TilingContext*) { return 0U; });\n");
  EXPECT_THAT(audit(1), ElementsAre("block-dim error"));
  EXPECT_THAT(run(checking({"--tiling"})).output, HasSubstr("copy_tiling.cpp:3: error"));
}

TEST_F(Tiling, AnAddressInPaddingAndASeedAreNoKeptState) {
  tile("static bool is_used; data.steps[1] = std::exchange(is_used, true) ? 0x7FFF : 0;");
  EXPECT_THAT(audit(0), IsEmpty());
  write("copy/op_host/copy_infershape.cpp",
        operator_source("Copy", kUnaryPorts + ".ATTR(seed, Int, 0)", "y = x;"));
  tile("static uint16_t drawn; data.steps[0] = ++drawn;");
  EXPECT_THAT(audit(0), IsEmpty());
}

TEST_F(Tiling, EachChipHasItsOwnSourcesSizesAndDtypes) {
  configure_chips();
  fs::remove(folder / "copy/op_host/copy_tiling.cpp");
  write("copy/op_host/arch22/copy_tiling.cpp", tiling_source(""));
  write("copy/op_host/arch35/copy_tiling.cpp",
        tiling_source("data.steps[1] = context->GetCompileInfo<Info>()->cores;"));
  EXPECT_EQ(answer("Copy(x=float32[2,3])"),
            "[2,3]; key 2, block dim 48, workspace [64], data {size=6, steps=[1,2]}\n");
  EXPECT_THAT(answer("Copy(x=float32[2,3]) on Ascend950"),
              AllOf(HasSubstr("block dim 72"), HasSubstr("steps=[1,72]")));
  EXPECT_THAT(answer("Copy(x=float16[2,3])"), HasSubstr("no kernel for these dtypes"));
}

TEST_F(Tiling, NeedsNoInferenceAndKeepsItsFilesThroughARunWithoutTiling) {
  put("Good", sound);
  configure_chips();
  commit();
  fs::remove(folder / "copy/op_host/copy_infershape.cpp");
  EXPECT_THAT(run(checking({"--tiling", "--changed-since=HEAD"})).output,
              HasSubstr("removed shape function"));

  tile("if (n == 6) blocks = 0;");
  EXPECT_THAT(audit(1), ElementsAre("block-dim error"));
  EXPECT_EQ(read_report().unchecked.size(), 1U);
  EXPECT_EQ(run({"save", read_report().findings.at(0).id, "--report=report.json"}).status, 0);
  audit(0, {"--baseline=known", "--update-baseline"});
  const std::string baseline = read("known");
  EXPECT_EQ(run(checking({"--baseline=known", "--update-baseline"})).status, 0);
  EXPECT_EQ(read("known"), baseline);
  commit();
  tile("if (n == 6 || n == 8) blocks = 0;");
  EXPECT_THAT(audit(1, {"--changed-since=HEAD"}), Contains("block-dim error"));
}

TEST_F(Tiling, AGeneratedEntryPassesNoCompileInfo) {
  tile("blocks = context->GetCompileInfo<Info>()->cores;");
  EXPECT_THAT(audit(0), IsEmpty());
  write("copy/op_host/CMakeLists.txt", "add_modules_sources(OPTYPE copy ACLNNTYPE aclnn)\n");
  EXPECT_THAT(audit(1), ElementsAre("tiling-agrees error"));
}

TEST_F(Tiling, AKeyNeedsABranchInTheKernel) {
  write("copy/op_kernel/copy.cpp",
        "#define SMALL 2\n__global__ void copy() { if (TILING_KEY_IS(SMALL)) {} }\n");
  EXPECT_THAT(audit(0), IsEmpty());
  tile("if (n > 100) context->SetTilingKey(3);");
  EXPECT_THAT(audit(1), ElementsAre("tiling-key error"));
}

TEST_F(Tiling, NamesTheSettingThatALibraryNeedsAndBuildsFromIt) {
  write("copy/op_host/copy_tiling.cpp",
        "#include \"atvoss/elewise/elewise_tiling.h\"\n" + tiling_source("blocks = Ops::Base::Cores();"));
  EXPECT_THAT(audit(0), ElementsAre("checked warning"));
  EXPECT_THAT(read("report.json"), HasSubstr("set `opbase` in infercheck.toml"));

  write("infercheck.toml", "opbase = '.base'\n");
  EXPECT_THAT(run(checking({"--tiling"})).errors,
              AllOf(HasSubstr("infercheck.toml:1"), HasSubstr("no checkout of opbase")));
  write(".base/pkg_inc/op_common/atvoss/elewise/elewise_tiling.h",
        "#pragma once\n#include \"atvoss/util/kinds.h\"\nnamespace Ops::Base { int Cores(); }\n"
        "static_assert(Is<Known<int>>::value);\n");
  // GCC orders these two specialisations, and Clang does not.
  write(".base/pkg_inc/op_common/atvoss/util/kinds.h", R"(#pragma once
    template <class T> struct Known {};
    template <class... T> struct Is {};
    template <class T> struct Is<Known<T>> { static constexpr bool value = true; };
    template <typename U, template <typename, int...> typename T> struct Is<T<U>> {};)");
  write(".base/src/op_common/atvoss/cores.cpp", "namespace Ops::Base { int Cores() { return 5; } }\n");
  EXPECT_THAT(answer("Copy(x=float32[2])"), HasSubstr("block dim 5"));
}

TEST_F(Tiling, APullRequestFailsOnARefusalAndNotOnOtherData) {
  write("copy/copy.cases", "Copy(x=float32[4,5]) -> [4,5]\n");
  commit();
  tile("data.steps[0] = 9;");
  EXPECT_THAT(audit(0, {"--changed-since=HEAD"}), ElementsAre("unchanged note"));
  tile("if (x.GetDimNum() == 2) return ge::GRAPH_FAILED;");
  EXPECT_THAT(audit(1, {"--changed-since=HEAD"}), Contains("unchanged error"));
  EXPECT_THAT(run({"diff", "--rev=HEAD", "--tiling", "--cases=500"}).output, HasSubstr("newly rejected"));
  fs::remove(folder / "copy/op_host/copy_tiling.cpp");
  EXPECT_THAT(audit(1, {"--changed-since=HEAD"}), Contains("unchanged error"));
}

TEST_F(Tiling, ASavedFindingReplaysAndABaselineKeepsItThroughARunWithoutTiling) {
  tile("if (n == 6) blocks = 0;");
  audit(0, {"--baseline=known", "--update-baseline"});
  const std::string baseline = read("known");
  EXPECT_EQ(run(checking({"--baseline=known", "--update-baseline"})).status, 0);
  EXPECT_EQ(read("known"), baseline);

  audit(1);
  ASSERT_EQ(run({"save", read_report().findings.at(0).id, "--report=report.json"}).status, 0);
  EXPECT_EQ(run({"replay", "copy/op_host/Copy.cases"}).status, 1);
  tile("");
  EXPECT_EQ(run({"replay", "copy/op_host/Copy.cases"}).status, 0);
}

TEST_F(Tiling, TheTreesTestsRunAndLeadTheSearchPastARareGuard) {
  tile(
      "if (n % 100003 * 31 % 100003 != 77 * 91 * 31 % 100003 || x.GetDimNum() != 2) return "
      "ge::GRAPH_FAILED;\n blocks "
      "= x[0] == 77 ? 0 : 1;");
  const auto write_test = [&](int key) {
    write("copy/tests/ut/test_copy_tiling.cpp", R"(#include <gtest/gtest.h>
      #include "base/context_builder/op_tiling_context_builder.h"
      #include "base/registry/op_impl_space_registry_v2.h"
      #include "platform/platform_infos_def.h"
      TEST(Copy, Usual) {
        gert::Tensor x({{77, 91}, {77, 91}}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, ge::DT_FLOAT);
        fe::PlatFormInfos platform;
        auto sizes = gert::ContinuousVector::Create<size_t>(4);
        auto holder = gert::OpTilingContextBuilder().OpType("Copy").OpName("copy").IONum(1, 1).InputTensors({&x})
            .OutputTensors({&x}).PlatformInfo(&platform).TilingDataSize(64)
            .Workspace(reinterpret_cast<gert::ContinuousVector*>(sizes.get())).Build();
        auto tile = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Copy")->tiling;
        ASSERT_EQ(tile(holder.GetContext()), ge::GRAPH_SUCCESS);
        EXPECT_EQ(holder.GetContext()->GetTilingKey(), )" +
                                                    std::to_string(key) + ");\n}\n");
  };
  write_test(2);
  EXPECT_THAT(run({"test", "--tiling"}).output, HasSubstr("1 passed, 0 failed"));
  EXPECT_THAT(audit(1), ElementsAre("block-dim error"));
  EXPECT_THAT(read_report().findings.at(0).witness, HasSubstr("float32[77,91]"));
  write_test(1);
  EXPECT_EQ(run({"test", "--tiling"}).status, 1);
  EXPECT_THAT(audit(1), Contains("expectation warning"));
}

TEST_F(Tiling, ItsAcceptanceChoosesTheWitnessOfAFaultOfInference) {
  write(
      "copy/op_host/copy_infershape.cpp",
      operator_source("Copy", kUnaryPorts, "y = x; if (!x.IsScalar() && x.GetDim(0) == -1) y.SetDim(0, 1);"));
  tile("if (x.GetDimNum() != 3) return ge::GRAPH_FAILED;");
  const RunResult report = report_of({"check", ".", "--tiling", "--law=sound"}, 1);
  EXPECT_TRUE(report.findings.at(0).tiling_accepts);
  EXPECT_EQ(std::ranges::count(report.findings.at(0).twin, ','), 2);
}

TEST_F(Tiling, IsFuzzedAndTimed) {
  tile("if (n == 48 * 32 + 1) blocks = 0;");
  EXPECT_THAT(verdicts_of(report_of({"fuzz", ".", "--tiling", "--time=1s", "--corpus=corpus"}, 1)),
              ElementsAre("block-dim error"));
  EXPECT_THAT(verdicts_of(report_of({"fuzz", ".", "--time=0.3s", "--corpus=corpus"}, 0)), IsEmpty());
  EXPECT_THAT(run({"bench", "--tiling"}).output, HasSubstr("with tiling=graph"));
}

}  // namespace
}  // namespace infercheck
