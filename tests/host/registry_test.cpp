#include "core/error.h"
#include "fixture.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace infercheck::host {
namespace {

using testing::ElementsAre;

// Not valid C++, like some published declarations.
REG_OP(Irregular)
    .INPUT(x, TensorType::({DT_FLOAT}))
    .ATTR(a, ListInt, {1, 2})
    .OP_END_FACTORY_REG(Irregular)

        ge::graphStatus accept_shapes(ShapeContext*) {
  return ge::GRAPH_SUCCESS;
}
ge::graphStatus refuse_shapes(ShapeContext*) { return ge::GRAPH_FAILED; }

BEGIN_TILING_DATA_DEF(TilingOfScale)
TILING_DATA_FIELD_DEF(uint32_t, length);
END_TILING_DATA_DEF

ge::graphStatus tile_scale(gert::TilingContext* context) {
  TilingOfScale tiling;
  tiling.set_length(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  return context->SetBlockDim(8);
}

struct Scale : ops::OpDef {
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_NCHW});
    Input("size").ParamType(ops::OPTIONAL).DataTypeList({ge::DT_INT32, ge::DT_INT64});
    Input("size").ValueDepend(ops::REQUIRED);
    Output("y").Follow("x");
    Attr("mode").AttrType(ops::OPTIONAL).String("half");
    Attr("axis").AttrType(ops::OPTIONAL).Int();
    Attr("pads").ListInt();
    ops::OpAICoreConfig newer;
    newer.Input("x").DataType({ge::DT_BF16});
    SetInferShape(accept_shapes)
        .AICore()
        .SetTiling(tile_scale)
        .AddConfig("ascend910b")
        .AddConfig("kirinx90", newer);
  }
};

class HostRegistry : public testing::Test {
 protected:
  HostRegistry() { forget_registrations(); }

  static Signature declared(const std::string& clauses) {
    return parse_proto("REG_OP(Scale)" + clauses + ".OP_END_FACTORY_REG(Scale)");
  }
  static void commit(const gert::OpImplRegisterV2& chain) {
    static_cast<void>(gert::OpImplRegisterV2(chain));
  }
  static gert::OpImplRegisterV2 chain() { return gert::OpImplRegisterV2("Scale"); }
  template <typename Def>
  static void define() {
    add_definition("Scale", [](const char* name) -> ops::OpDef { return Def(name); });
  }
};

TEST_F(HostRegistry, TheMacrosRegister) {
  IMPL_OP(ByChain).InferShape(accept_shapes);
  IMPL_OP(ByChain).Tiling(tile_scale);
  IMPL_OP(TilingOnly).Tiling(tile_scale);
  IMPL_OP_INFERSHAPE(ByName).InferShape(accept_shapes);
  OP_ADD(Scale);
  EXPECT_THAT(registered_operators(), ElementsAre("ByChain", "ByName", "Scale"));
  EXPECT_THROW(describe_operator("TilingOnly", declared(unary())), Error);
  EXPECT_THROW(describe_operator("ByName", std::nullopt), Error);
  forget_registrations();
  EXPECT_THAT(registered_operators(), ElementsAre());
}

TEST_F(HostRegistry, LaterFieldsReplaceEarlierOnes) {
  commit(chain().InferShape(refuse_shapes).InputsDataDependency({0}).PrivateAttr("old", true));
  commit(chain().InferShape(accept_shapes).InputsDataDependency({1}));
  commit(chain().InferOutDataTypeSameWithFirstInput().PrivateAttr("p", "same").PrivateAttr("p", 1L));
  chain().InferShape(refuse_shapes);
  const RegisteredOperator op =
      describe_operator("Scale", declared(input("w") + unary() + output("z") + attribute("i", "Int")));
  EXPECT_FALSE(op.signature.inputs[0].data_dependent);
  EXPECT_TRUE(op.signature.inputs[1].data_dependent);
  ASSERT_EQ(op.signature.attributes.size(), 2U);
  EXPECT_TRUE(op.signature.attributes[1].is_private);
  EXPECT_EQ(op.signature.attributes[1].default_value->strings[0], "same");

  Outcome outcome;
  Node(op).call(parse_case("Scale(w=int8[], x=bool[], i=1)", op.signature).call, {}, outcome);
  EXPECT_EQ(to_text(outcome), "int8[], int8[]");
}

TEST_F(HostRegistry, AnOpDefGivesTheWholeSignature) {
  define<Scale>();
  const Signature signature = describe_operator("Scale", std::nullopt).signature;
  ASSERT_EQ(signature.inputs.size(), 2U);
  EXPECT_EQ(signature.inputs[1].presence, Presence::optional);
  EXPECT_TRUE(signature.inputs[1].data_dependent);
  EXPECT_TRUE(signature.inputs[1].must_be_constant);
  EXPECT_THAT(signature.outputs[0].formats, ElementsAre(Format::nd, Format::nchw));
  EXPECT_THAT(signature.chips, ElementsAre("Ascend910B", "KirinX90"));
  const auto row = [](DType dtype) { return DTypeRow{{{dtype}, {DType::int32, DType::int64}}, {{dtype}}}; };
  EXPECT_THAT(signature.dtype_rows,
              ElementsAre(row(DType::float32), row(DType::float16), row(DType::bfloat16)));
  EXPECT_EQ(signature.attributes[0].default_value->strings[0], "half");
  EXPECT_EQ(signature.attributes[1].default_value->ints[0], 0);
  EXPECT_FALSE(signature.attributes[2].default_value);
}

TEST_F(HostRegistry, TheProtoOrdersAndTheOpDefRefines) {
  define<Scale>();
  commit(chain().InferShape(refuse_shapes));
  const RegisteredOperator op =
      describe_operator("Scale", declared(".INPUT(size, TensorType({DT_INT8}))" + input("x") +
                                          output("result") + attribute("t", "Type")));
  EXPECT_EQ(op.functions.shape, refuse_shapes);
  EXPECT_TRUE(op.signature.inputs[0].only_value_depend);
  EXPECT_EQ(op.signature.inputs[0].dtypes, (DTypeSet{DType::int8, DType::int32, DType::int64}));
  EXPECT_EQ(op.signature.attributes.size(), 1U);
  EXPECT_EQ(op.signature.dtype_rows[0],
            (DTypeRow{{{DType::int32, DType::int64}, {DType::float32}}, {{DType::float32}}}));
}

TEST_F(HostRegistry, UnequalColumnsAreSetsAndFollowedSetsAreColumns) {
  struct Unequal : ops::OpDef {
    explicit Unequal(const char* name) : OpDef(name) {
      Input("x").DataType({ge::DT_INT8, ge::DT_INT16});
      Output("y").DataType({ge::DT_BOOL});
    }
  };
  struct Followed : ops::OpDef {
    explicit Followed(const char* name) : OpDef(name) {
      Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_INT32});
      Output("y").Follow("x", ops::FollowType::DTYPE);
      SetInferShape(accept_shapes);
    }
  };
  define<Unequal>();
  define<Followed>();
  EXPECT_THAT(describe_operator("Scale", std::nullopt).signature.dtype_rows,
              testing::UnorderedElementsAre(DTypeRow{{{DType::int8, DType::int16}}, {{DType::boolean}}},
                                            DTypeRow{{{DType::float32}}, {{DType::float32}}},
                                            DTypeRow{{{DType::int32}}, {{DType::int32}}}));
}

}  // namespace
}  // namespace infercheck::host
