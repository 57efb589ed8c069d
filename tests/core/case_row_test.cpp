#include "tool/tables/case_row.h"

#include <gtest/gtest.h>

#include "core/cxx/proto.h"
#include "core/text/print.h"

namespace infercheck {
namespace {

std::string read_row(std::vector<std::string> cells) try {
  Signature signature = parse_proto(R"(REG_OP(Op)
      .DYNAMIC_INPUT(x, TensorType({DT_FLOAT16})).OPTIONAL_INPUT(bias, TensorType({DT_FLOAT16}))
      .OPTIONAL_INPUT(axes, TensorType({DT_INT32})).OUTPUT(y, TensorType({DT_FLOAT16}))
      .OUTPUT(z, TensorType({DT_FLOAT16})).ATTR(N, Int, 1).ATTR(nan, Float, 0).ATTR(pads, ListInt, {})
      .ATTR(mode, String, "").OP_END_FACTORY_REG(Op))");
  signature.inputs[2].data_dependent = true;
  const ParsedCase parsed = parse_stored({"t.csv", 2, "row", std::move(cells)}, signature);
  return to_text(signature, parsed.call) + (parsed.expectation ? " -> " + to_text(*parsed.expectation) : "");
} catch (const TextError& error) {
  return error.what();
}

TEST(CaseRow, ReadsPortsConstantsAndAttributes) {
  EXPECT_EQ(
      read_row({"input_shapes", "(((2,3),[4]), None, (2,))", "input_dtypes", "('fp16',)", "attributes",
                "{'axes': [0, -1], 'nan_in__': -inf, 'pads': 3, 'mode': 'a\", b', 'other': {'k': 1e+5}}",
                "output_shapes", "((), (7,))", "output_shape_unknown_indexes", "(1,)", "soc_series",
                "('Ascend950',)"}),
      R"(Op(x=(float16[2,3], float16[4]), axes=int32[2]{0,-1}, N=2, nan=-inf, pads=[3], mode="a\", b"))"
      " on Ascend950 -> [], _");
}

TEST(CaseRow, PrefersOriginsAndForgivesAMissingComma) {
  EXPECT_EQ(read_row({"input_shapes", "((1,1,16,16),(1,))", "input_ori_shapes", "((2,3))", "input_formats",
                      "('FRACTAL_NZ',)", "input_ori_formats", "('NCHW','ND')", "output_shapes", "ELEWISE"}),
            "Op(x=(float16[2,3]@NCHW), bias=float16[1]) -> [2,3], _");
}

TEST(CaseRow, NamesWhatItCannotRead) {
  EXPECT_EQ(read_row({"input_shapes", "((2,3)"}),
            "input_shapes: expected ',' or ')', found the end of the line");
  EXPECT_EQ(read_row({"input_shapes", std::string(99, '(')}),
            "input_shapes: too many brackets; the limit is 32");
  EXPECT_EQ(read_row({"input_shapes", "((2,),)", "output_shapes", "((),(),())"}),
            "it has 3 outputs, and the operator 2");
  EXPECT_EQ(read_row({"input_shapes", "((2,),)", "attributes", "[1]"}),
            "attributes: expected a dict such as {'axis': 1}");
}

}  // namespace
}  // namespace infercheck
