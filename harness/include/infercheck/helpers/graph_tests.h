#pragma once

#include "graph/operator_reg.h"
#include "graph/utils/type_utils.h"
#include "infercheck/helpers/descriptors.h"
#include "platform/platform_info.h"

// For tests that describe a call with a graph node, `ge::op::X`.

// Tests rely on these: the trees' headers have them.
using namespace std;
using namespace ge;

namespace ge {
REG_OP(Data)
    .INPUT(x, TensorType::ALL())
    .OUTPUT(y, TensorType::ALL())
    .ATTR(index, Int, 0)
    .OP_END_FACTORY_REG(Data)
}  // namespace ge

#define TENSOR_INPUT_WITH_SHAPE(node, port, dims, dtype, format, ranges)                      \
  auto tensor_desc_##port = create_desc_shape_range(dims, dtype, format, {}, format, ranges); \
  (node).UpdateInputDesc(#port, tensor_desc_##port)
#define TENSOR_OUTPUT_WITH_SHAPE(node, port, dims, dtype, format, ranges) \
  (node).UpdateOutputDesc(#port, create_desc_shape_range(dims, dtype, format, {}, format, ranges))

inline namespace helpers {

/// As in the trees, a function gets only the attributes that are named here, and no constants.
struct Runtime2TestParam {
  std::vector<std::string> attrs;
  std::vector<bool> input_const;
  std::vector<uint32_t> irnum;
};

/// Each leaves its answer in the node's output descriptors.
ge::graphStatus InferShapeTest(ge::Operator& node, const Runtime2TestParam& parameters = {});
ge::graphStatus InferDataTypeTest(ge::Operator& node, const Runtime2TestParam& parameters = {});

namespace ut_util {
std::vector<int64_t> ToVector(const gert::Shape& shape);
}  // namespace ut_util

}  // namespace helpers
