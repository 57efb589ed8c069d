#include "fixture.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/fp16.h"
#include "platform/platform_info.h"
#include "tiling/platform/platform_ascendc.h"

namespace infercheck::host {
namespace {

TEST(HostPorts, AnAbsentOptionalTakesNoSlot) {
  TestOp op(input("x") + input("b", "OPTIONAL_") + input("c", "OPTIONAL_") + output("y"));
  op.inspect("x=float32[1], c=int8[3]", [](ShapeContext& context) {
    EXPECT_EQ(context.GetComputeNodeInputNum(), 2U);
    EXPECT_EQ(context.GetInputShape(1)->GetDim(0), 3);
    EXPECT_EQ(context.GetInputShape(2), nullptr);
    EXPECT_EQ(context.GetOptionalInputShape(1), nullptr);
    EXPECT_EQ(context.GetRequiredInputShape(2), context.GetInputShape(1));
    EXPECT_EQ(context.GetOptionalInputDesc(2)->GetDataType(), ge::DT_INT8);
    EXPECT_EQ(context.GetIrInputInstanceInfo(1)->GetInstanceNum(), 0U);
    EXPECT_EQ(context.GetIrInputInstanceInfo(3), nullptr);
    EXPECT_EQ(static_cast<const void*>(context.GetInputTensor(0)), context.GetInputShape(0));
  });
}

TEST(HostPorts, DynamicPortsArePacked) {
  TestOp op(input("x", "DYNAMIC_") + input("w") + output("y", "DYNAMIC_") + output("z"));
  op.options.poison = 77;
  op.inspect("x=(float32[1], float32[2]), w=float32[3], out.y=3", [](ShapeContext& context) {
    EXPECT_EQ(context.GetDynamicInputShape(0, 1)->GetDim(0), 2);
    EXPECT_EQ(context.GetDynamicInputShape(0, 1)->GetDim(1), 77);
    EXPECT_EQ(context.GetDynamicInputShape(0, 2), nullptr);
    EXPECT_EQ(context.GetIrInputInstanceInfo(1)->GetInstanceStart(), 2U);
    EXPECT_EQ(context.GetIrOutputInstanceInfo(1)->GetInstanceStart(), 3U);
    EXPECT_EQ(context.GetOutputShape(4), nullptr);
  });
  ASSERT_EQ(op.outcome.outputs.size(), 4U);
  EXPECT_EQ(op.outcome.outputs[2].port, 0U);
  EXPECT_EQ(op.outcome.outputs[3].port, 1U);
}

TEST(HostValues, OnlyADeclaredConstantHasData) {
  TestOp op(input("b", "OPTIONAL_") + input("x") + input("v") + output("y"), {2});
  op.inspect("x=int32[1]{4}, v=int32[2]{5,6}", [](ShapeContext& context) {
    EXPECT_EQ(context.GetInputTensor(0)->GetData<int32_t>(), nullptr);
    EXPECT_EQ(context.GetInputTensor(1)->GetData<int32_t>()[1], 6);
    EXPECT_EQ(context.GetInputTensor(1)->GetSize(), 8U);
    EXPECT_EQ(context.GetInputTensor(1)->GetPlacement(), gert::kOnHost);
  });
  EXPECT_NE(op.outcome.notes.undeclared_read, kNoSite);
  EXPECT_EQ(op.outcome.notes.undeclared_port, 1U);
  EXPECT_NE(op.outcome.notes.raw_data_read, kNoSite);
  EXPECT_EQ(op.outcome.notes.overread, kNoSite);

  op.inspect("x=int32[1], v=int32[2]", [](ShapeContext& context) {
    EXPECT_EQ(context.GetInputTensor(1)->GetAddr(), nullptr);
    EXPECT_EQ(context.GetInputTensor(1)->GetSize(), 0U);
  });
  EXPECT_EQ(op.outcome.notes.undeclared_read, kNoSite);
}

template <typename T>
void expect_element(TestOp& op, const std::string& tensor, std::size_t index, double expected) {
  op.inspect("x=" + tensor, [&](ShapeContext& context) {
    EXPECT_EQ(static_cast<double>(context.GetInputTensor(0)->GetData<T>()[index]), expected) << tensor;
  });
}

TEST(HostValues, ConstantsHaveTheirOwnElementType) {
  TestOp op(unary(), {0});
  expect_element<int8_t>(op, "int8[2]{1,-2}", 1, -2);
  expect_element<uint16_t>(op, "uint16[2]{1,65535}", 1, 65535);
  expect_element<double>(op, "float64[2]{1,0.1}", 1, 0.1);
  expect_element<uint16_t>(op, "float16[2]{0,1.5}", 1, 0x3e00);
  expect_element<uint16_t>(op, "bfloat16[2]{0,1.5}", 1, 0x3fc0);
  expect_element<Ops::Base::fp16_t>(op, "float16[1]{-2.5}", 0, -2.5);
  expect_element<int64_t>(op, "int32[2]{1,1}", 0, (1LL << 32) + 1);
  EXPECT_NE(op.outcome.notes.overread, kNoSite);
}

TEST(HostValues, PastAConstantLieZerosOrTheFiller) {
  TestOp op(unary(), {0});
  expect_element<int32_t>(op, "int32[4]{9,9,9,9}", 3, 9);
  for (const int poison : {0, 77, 0}) {
    op.options.poison = poison;
    for (const std::size_t index : {1, 3, 60}) expect_element<int32_t>(op, "int32[1]{9}", index, poison);
    expect_element<int64_t>(op, "int64[0]{}", 0, poison);
  }
}

TEST(HostAttributes, ArePackedWithoutTagsOrPadding) {
  TestOp op(unary() + attribute("t", "Type") + attribute("b", "Bool") + attribute("s", "String") +
            attribute("i", "Int") + attribute("f", "Float"));
  const std::string arguments = R"(x=float32[1], t=int32, b=true, s="ab", i=4294967298, f=0.5)";
  op.inspect(arguments, [](ShapeContext& context) {
    const gert::RuntimeAttrs& attrs = *context.GetAttrs();
    EXPECT_EQ(attrs.GetAttrNum(), 5U);
    EXPECT_EQ(attrs.GetStr(3) - attrs.GetStr(0), 4 + 1 + 3);
    EXPECT_STREQ(attrs.GetStr(2), "ab");
    EXPECT_EQ(*attrs.GetAttrPointer<int32_t>(3), 2);
    EXPECT_EQ(*attrs.GetFloat(4), 0.5F);
    EXPECT_EQ(attrs.GetInt(5), nullptr);
  });
  EXPECT_EQ(op.outcome.notes.attributes_read, 0b11101U);
  EXPECT_EQ(op.outcome.notes.overread, kNoSite);

  op.inspect(arguments,
             [](ShapeContext& context) { EXPECT_EQ(*context.GetAttrs()->GetInt(0), 0x0062610100000003); });
  EXPECT_NE(op.outcome.notes.overread, kNoSite);
  op.options.poison = 5;
  op.inspect(arguments,
             [](ShapeContext& context) { EXPECT_EQ(*context.GetAttrs()->GetInt(0), 0x0000000500000003); });
}

TEST(HostAttributes, ListsTablesAndTensors) {
  TestOp op(unary() + attribute("l", "ListInt") + attribute("e", "ListFloat") + attribute("s", "ListString") +
            attribute("r", "ListListInt") + attribute("t", "Tensor") + attribute("b", "ListBool"));
  for (const int poison : {0, 77}) {
    op.options.poison = poison;
    op.inspect(R"(x=float32[1], l=[4,5], e=[], s=["a","bc"], r=[[1],[2,3]], t=int32[2]{7,8}, b=[false,true])",
               [&](ShapeContext& context) {
                 const gert::RuntimeAttrs& attrs = *context.GetAttrs();
                 EXPECT_EQ(attrs.GetListInt(0)->GetSize(), 2U);
                 EXPECT_EQ(static_cast<const void*>(attrs.GetListInt(0)->GetData()), attrs.GetStr(0) + 56);
                 EXPECT_EQ(attrs.GetListInt(0)->GetData()[2], poison);
                 EXPECT_EQ(attrs.GetListFloat(1)->GetData()[0], poison);
                 const auto* strings = attrs.GetAttrPointer<gert::TypedContinuousVector<char>>(2);
                 EXPECT_EQ(strings->GetSize(), 2U);
                 EXPECT_STREQ(strings->GetData() + 2, "bc");
                 const gert::ContinuousVector* row = attrs.GetListListInt(3)->Get(1);
                 EXPECT_EQ(row->GetSize(), 2U);
                 EXPECT_EQ(static_cast<const int64_t*>(row->GetData())[1], 3);
                 EXPECT_EQ(attrs.GetTensor(4)->GetShapeSize(), 2);
                 EXPECT_EQ(attrs.GetTensor(4)->GetData<int32_t>()[1], 8);
                 EXPECT_TRUE(attrs.GetAttrPointer<gert::TypedContinuousVector<bool>>(5)->GetData()[1]);
               });
    EXPECT_NE(op.outcome.notes.raw_data_read, kNoSite);
  }
}

TEST(HostDTypes, AnOutputHasADTypeOnlyIfTheFunctionSetsIt) {
  TestOp op(unary() + output("z") + attribute("i", "Int"));
  op.dtype = [](gert::InferDataTypeContext& context) {
    EXPECT_EQ(context.GetInputDataType(1), ge::DT_UNDEFINED);
    EXPECT_EQ(context.GetOutputDataType(0), ge::DT_INT8);
    EXPECT_EQ(context.SetOutputDataType(2, ge::DT_BOOL), ge::GRAPH_FAILED);
    context.SetOutputDataType(0, static_cast<ge::DataType>(*context.GetAttrs()->GetInt(0)));
    EXPECT_EQ(context.GetOutputDataType(0), ge::DT_INT32);
    EXPECT_EQ(context.GetOutputDesc(0)->GetDataType(), ge::DT_INT8);
    return ge::GRAPH_SUCCESS;
  };
  EXPECT_EQ(op.run("x=float32[1], i=3, out.y=int8"), "int32[], []");
  EXPECT_EQ(op.outcome.notes.attributes_read, 0U);
  EXPECT_EQ(op.outcome.notes.attributes_read_for_dtype, 1U);
  EXPECT_TRUE(op.outcome.notes.read_output_preset);
  EXPECT_NE(op.outcome.writes[0].dtype, kNoSite);
  op.options.dtypes = false;
  EXPECT_EQ(op.run("x=float32[1], i=3"), "[], []");
}

TEST(HostRanges, InputsGiveTheirEndsAndConstants) {
  TestOp op(input("x") + input("w") + input("v") + output("y"), {2});
  op.range = [](gert::InferShapeRangeContext& context) {
    EXPECT_EQ(*context.GetInputShapeRange(1)->GetMin(), gert::Shape({0, 4}));
    EXPECT_EQ(*context.GetInputShapeRange(1)->GetMax(), gert::Shape({-1, 4}));
    EXPECT_EQ(*context.GetInputTensorRange(2)->GetMax()->GetData<int64_t>(), 6);
    EXPECT_TRUE(context.GetOutputShapeRange(0)->GetMin()->IsScalar());
    *context.GetOutputShapeRange(0)->GetMin() = *context.GetInputShapeRange(0)->GetMin();
    *context.GetOutputShapeRange(0)->GetMax() = *context.GetInputShapeRange(0)->GetMax();
    return ge::GRAPH_SUCCESS;
  };
  op.run("x=float32[2..8,3], w=float32[-1,4], v=int64[]{6}");
  EXPECT_THAT(op.outcome.outputs[0].ranges, testing::ElementsAre(Range{2, 8}, Range{3, 3}));
  EXPECT_NE(op.outcome.writes[0].range, kNoSite);
  EXPECT_EQ(op.outcome.writes[0].rank, kNoSite);
  op.run("x=float32[-1,3], w=float32[-1,4], v=int64[]{6}");
  EXPECT_TRUE(op.outcome.outputs[0].ranges.empty());
}

TEST(HostRanges, AnOutputMayBorrowAnInputsRange) {
  TestOp op(unary());
  op.range = [](gert::InferShapeRangeContext& context) {
    *context.GetOutputShapeRange(0) = *context.GetInputShapeRange(0);
    return ge::GRAPH_SUCCESS;
  };
  op.run("x=float32[1..]");
  EXPECT_THAT(op.outcome.outputs[0].ranges, testing::ElementsAre(Range{1, -1}));
  EXPECT_NE(op.outcome.writes[0].range, kNoSite);
}

TEST(HostHiddenInputs, FormatsAndTheChipAreNoted) {
  TestOp op(unary());
  const auto expect_chip = [](const char* chip) {
    return [chip](ShapeContext&) {
      fe::PlatformInfo info;
      fe::OptionalInfo optional;
      EXPECT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, optional), 0U);
      EXPECT_EQ(info.str_info.short_soc_version, chip);
    };
  };
  op.inspect("x=float32[1]", expect_chip("Ascend950"), "on Ascend950");
  op.inspect("x=float32[1]", expect_chip("Ascend910B"));
  EXPECT_TRUE(op.outcome.notes.read_chip);
  EXPECT_FALSE(op.outcome.notes.read_format);
  op.inspect("x=float32[1,2,3,4]@NCHW", [](ShapeContext& context) {
    EXPECT_EQ(context.GetInputDesc(0)->GetOriginFormat(), ge::FORMAT_NCHW);
  });
  EXPECT_FALSE(op.outcome.notes.read_chip);
  EXPECT_TRUE(op.outcome.notes.read_format);
  for (const auto& chip : {std::pair{"on Ascend950", NpuArch::DAV_3510},
                           {"on Ascend350", NpuArch::DAV_3510},
                           {"on MC62", NpuArch::DAV_5102}}) {
    op.inspect(
        "x=float32[1]",
        [&](ShapeContext&) {
          EXPECT_EQ(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch(), chip.second);
        },
        chip.first);
  }
}

TEST(HostLog, ArgumentsAreEvaluatedAsOftenAsInCann) {
  TestOp op(unary());
  std::array<int, 4> counts{};
  op.shape = [&](ShapeContext& context) {
    counts = {};
    OP_LOGD(&context, "%d", ++counts[0]);
    OP_LOGE(&context, "%d", ++counts[1]);
    OP_LOGE_WITHOUT_REPORT("Op", "%d", ++counts[2]);
    OP_LOGE_FOR_INVALID_VALUE("Op", "i", std::to_string(++counts[3]), "0");
    return ge::GRAPH_FAILED;
  };
  op.run("x=float32[1]");
  EXPECT_THAT(counts, testing::ElementsAre(0, 1, 0, 1));
  op.run("x=float32[1]", "with log=debug");
  EXPECT_THAT(counts, testing::ElementsAre(1, 2, 1, 1));
}

TEST(HostLog, TheFirstErrorIsTheReason) {
  TestOp op(unary());
  op.shape = [](ShapeContext& context) {
    OP_LOGW("Op", "only a warning");
    D_OP_LOGE("Op", "rank %d", 1);
    REPORT_INNER_ERR_MSG("E1", "rank %d", 1);
    OP_CHECK_NULL_WITH_CONTEXT(&context, context.GetInputShape(1));
    return ge::GRAPH_SUCCESS;
  };
  EXPECT_EQ(op.run("x=float32[1]"), "reject: rank 1");
  op.options.message = false;
  op.run("x=float32[1]");
  EXPECT_EQ(op.outcome.reason, "");

  op.options.message = true;
  op.shape = [](ShapeContext&) {
    OP_LOGE_FOR_INVALID_SHAPEDIM("Op", "x", std::string("1"), "2");
    return ge::GRAPH_PARAM_INVALID;
  };
  EXPECT_EQ(op.run("x=float32[1]"), "reject: x has rank 1; expected 2");
}

TEST(HostLog, ACheckKeepsItsBreakToItself) {
  int turns = 0;
  for (; turns < 3; ++turns) OP_CHECK_IF(turns == 1, OP_LOGE("Op", "stop"), break);
  EXPECT_EQ(turns, 3);
}

TEST(HostTiming, APreparedContextOutlivesItsCase) {
  const Signature signature = parse_proto("REG_OP(Op)" + unary() + ".OP_END_FACTORY_REG(Op)");
  Node node({signature, {}});
  const ShapeContext* context = node.prepare_for_timing(parse_case("Op(x=int8[2,3])", signature).call);
  EXPECT_FALSE(taking_notes);
  EXPECT_EQ(*context->GetInputShape(0), gert::Shape({2, 3}));
  EXPECT_EQ(context->GetOutputDesc(0)->GetDataType(), ge::DT_INT8);
}

}  // namespace
}  // namespace infercheck::host
