#include "common/checker.h"
#include "fixture.h"
#include "graph/tensor.h"
#include "graph/utils/type_utils.h"
#include "infershape_broadcast_util.h"
#include "infershape_reduce_util.h"
#include "opdev/platform.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling_base_util.h"
#include "util/const_util.h"
#include "util/math_util.h"

namespace infercheck::host {
namespace {

namespace base = Ops::Base;

std::string broadcast(const gert::Shape& first, const gert::Shape& second) {
  gert::Shape result;
  return base::BroadcastShape(&first, &second, &result) ? base::ToString(result) : "fails";
}

TEST(HostHelpers, UnknownRankIsNoUnknownShape) {
  EXPECT_TRUE(base::IsUnknownRank({-2}));
  EXPECT_FALSE(base::IsUnknownRank({-2, 1}));
  EXPECT_FALSE(base::IsUnknownShape({-2}));
  gert::Shape shape{3};
  base::SetUnknownShape(-1, shape);
  EXPECT_EQ(base::ToString(shape), "[3]");
  base::SetUnknownShape(2, shape);
  EXPECT_EQ(base::ToString({&shape, &shape}), "[[-1, -1], [-1, -1]]");
}

TEST(HostHelpers, TheGraphsShapeHasItsOwnConventions) {
  EXPECT_EQ(ge::Shape({-2}).GetDimNum(), 0U);
  EXPECT_EQ(ge::Shape().GetShapeSize(), 0);
  EXPECT_EQ(ge::Shape({2, -1}).GetShapeSize(), -1);
  EXPECT_EQ(ge::Shape({2, 3}).GetShapeSize(), 6);
  EXPECT_EQ(ge::Shape({2, 3}).GetDim(2), 0);
}

TEST(HostHelpers, EachPlatformApiDescribesTheChipOfTheCase) {
  TestOp(unary()).inspect(
      "x=float16[1]",
      [](ShapeContext&) {
        const platform_ascendc::PlatformAscendC& chip =
            *platform_ascendc::PlatformAscendCManager::GetInstance();
        uint64_t size = 0;
        chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
        EXPECT_EQ(size, 196'352U);
        EXPECT_EQ(chip.GetCoreNumAiv(), 48U);
        EXPECT_EQ(chip.GetSocVersion(), platform_ascendc::SocVersion::ASCEND910B);
        EXPECT_EQ(op::GetCurrentPlatformInfo().GetSocVersion(), op::SocVersion::ASCEND910_93);
      },
      "on Ascend910_93");
}

TEST(HostHelpers, TheEnginesAssertionsFailInTheFunctionsOwnType) {
  const auto status = [](const int* pointer) -> ge::graphStatus {
    GE_ASSERT_NOTNULL(pointer, "no pointer");
    return ge::GRAPH_SUCCESS;
  };
  const auto holds = [](int number) -> bool {
    GE_ASSERT_EQ(number, 1);
    return true;
  };
  const int one = 1;
  EXPECT_EQ(status(nullptr), ge::PARAM_INVALID);
  EXPECT_EQ(status(&one), ge::GRAPH_SUCCESS);
  EXPECT_FALSE(holds(2));
}

TEST(HostHelpers, AScalarCanStandAsOneElement) {
  EXPECT_EQ(base::ToString(base::EnsureNotScalar({})), "[1]");
  EXPECT_EQ(base::ToString(base::EnsureNotScalar({2, 3})), "[2, 3]");
}

TEST(HostHelpers, Broadcasting) {
  EXPECT_EQ(broadcast({1, -1, -1, 1, 5}, {-1, 1, 0, 0, -1}), "[-1, -1, 0, 0, 5]");
  EXPECT_EQ(broadcast({3, 1}, {2, 1, 4}), "[2, 3, 4]");
  EXPECT_EQ(broadcast({2, 1, 4}, {3, 1}), "[2, 3, 4]");
  EXPECT_EQ(broadcast({0}, {3}), "fails");
  EXPECT_EQ(broadcast({4}, {-2}), "[-2]");

  const gert::Shape two{2}, three{3}, unknown{-2};
  gert::Shape result{5};
  EXPECT_FALSE(base::BroadcastShape({}, &result));
  EXPECT_FALSE(base::BroadcastShape({&two, &three, &unknown}, &result));
  EXPECT_TRUE(base::BroadcastShape({&unknown, &two, &three}, &result));
  EXPECT_TRUE(base::BroadcastShape(&two, &result, &result));
  EXPECT_EQ(result, two);
}

TEST(HostHelpers, BroadcastingWritesEveryDim) {
  TestOp op(input("x") + input("w", "OPTIONAL_") + output("y"));
  op.shape = [](ShapeContext& context) { return base::InferShape4Broadcast(&context); };
  EXPECT_EQ(op.run("x=float32[0], w=float32[0,0,1]"), "[0,0,0]");
  EXPECT_EQ(op.outcome.writes[0].dims_written, 0b111U);
  EXPECT_THAT(op.run("x=float32[1]"), testing::StartsWith("reject"));
}

TEST(HostHelpers, Reducing) {
  TestOp op(input("x") + input("axes") + output("y") + attribute("keep", "Bool"), {1});
  op.shape = [](ShapeContext& context) { return base::InferShape4Reduce(&context); };
  const auto reduce = [&](const std::string& dims, const std::string& axes, const std::string& keep) {
    const std::string answer = op.run("x=float32" + dims + ", axes=" + axes + ", keep=" + keep);
    return answer.substr(0, answer.find(':'));
  };
  EXPECT_EQ(reduce("[0,3,-1]", "int32[3]{0,-1,0}", "true"), "[1,3,1]");
  EXPECT_EQ(reduce("[0,3,-1]", "int64[3]{0,-1,0}", "false"), "[3]");
  EXPECT_EQ(reduce("[2,3]", "int64[0]{}", "false"), "[2,3]");
  EXPECT_EQ(reduce("[-2]", "int64[1]{9}", "true"), "[-2]");
  EXPECT_EQ(reduce("[]", "int64[1]{-1}", "true"), "[]");
  EXPECT_EQ(reduce("[]", "int64[1]{1}", "true"), "reject");
  EXPECT_EQ(reduce("[]", "int64[1]{9}", "false"), "[]");
  EXPECT_EQ(reduce("[2]", "int64[2]{0,9}", "false"), "[]");
  EXPECT_EQ(reduce("[2]", "int64[2]{9,0}", "false"), "reject");
  EXPECT_EQ(reduce("[2]", "int8[1]{0}", "false"), "reject");
  EXPECT_EQ(reduce("[2]", "int64[-1]", "false"), "reject");
  EXPECT_EQ(reduce("[2]", "int64[1]", "false"), "crash");
}

TEST(HostHelpers, ReadingConstants) {
  TestOp op(unary(), {0});
  const auto read = [&](const std::string& tensor) {
    std::string text;
    op.inspect("x=" + tensor, [&](ShapeContext& context) {
      int64_t first = 0;
      gert::Shape all;
      text = base::GetConstInt(&context, 0, first) ? std::to_string(first) : "none";
      text += base::GetConstIntToShape(&context, 0, all) ? base::ToString(all) : " none";
    });
    return text;
  };
  EXPECT_EQ(read("int32[2]{-7,8}"), "-7[-7, 8]");
  EXPECT_EQ(read("uint32[]{4294967295}"), "4294967295[4294967295]");
  EXPECT_EQ(read("int64[0]{}"), "none[]");
  EXPECT_EQ(read("int64[0]"), "none none");
  EXPECT_EQ(read("int8[1]{1}"), "none none");
}

TEST(HostHelpers, Division) {
  EXPECT_EQ(base::CeilDiv(7, 0), 7);
  EXPECT_EQ(base::CeilDiv(-1, 8), 0);
  EXPECT_EQ(base::CeilDiv(-9, -8), 2);
  EXPECT_EQ(base::CeilDiv(9U, 8U), 2U);
  EXPECT_EQ(base::FloorDiv(-9, 8), -1);
  EXPECT_EQ(base::FloorAlign(9, 0), 0);
  EXPECT_EQ(base::CeilAlign(9, 0), 0);
  EXPECT_EQ(base::CeilAlign(9, 8), 16);
  EXPECT_EQ(base::CeilAlign(INT32_MAX, 8), INT32_MAX);
}

TEST(HostTypes, NamesAndSizes) {
  EXPECT_EQ(base::ToString(ge::DT_BF16), "DT_BFLOAT16");
  EXPECT_EQ(base::ToString(ge::DT_FLOAT), "DT_FLOAT");
  EXPECT_EQ(base::ToString(ge::DT_BOOL), "DT_BOOL");
  EXPECT_EQ(base::ToString(static_cast<ge::DataType>(5)), "UNDEFINED");
  EXPECT_EQ(base::ToString(ge::FORMAT_FRACTAL_NZ), "FRACTAL_NZ");
  EXPECT_EQ(base::ToString(ge::FORMAT_MAX), "RESERVED");
  EXPECT_EQ(ge::TypeUtils::SerialStringToDataType("DT_FLOAT8_E4M3FN"), ge::DT_FLOAT8_E4M3FN);
  EXPECT_EQ(ge::TypeUtils::DataFormatToFormat(std::string("NCDHW")), ge::FORMAT_NCDHW);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_INT4), 1004);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_STRING), -1);
  EXPECT_EQ(ge::GetSizeInBytes(3, ge::DT_INT4), 2);
  EXPECT_EQ(ge::GetFormatFromSubAndC0(ge::FORMAT_FRACTAL_Z, 3, 5), 0x05000304);
  EXPECT_EQ(ge::GetC0Value(0x05000304), 16);
}

TEST(HostTypes, BoundedCopiesRefuseToOverflow) {
  char text[4] = "abc";
  EXPECT_NE(memcpy_s(text, sizeof text, "12345", 5), EOK);
  EXPECT_EQ(strcpy_s(text, sizeof text, "xy"), EOK);
  EXPECT_NE(strcat_s(text, sizeof text, "zz"), EOK);
  EXPECT_EQ(snprintf_s(text, sizeof text, 3, "%d", 12345), -1);
  EXPECT_STREQ(text, "123");
}

}  // namespace
}  // namespace infercheck::host
