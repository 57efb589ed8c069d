#pragma once

#include <cstddef>

#include "require.h"

namespace ops::rules {

inline ge::graphStatus SetDtype(gert::InferDataTypeContext* context, size_t output, const char* name,
                                ge::DataType dtype) {
  OPS_REQUIRE(context, context->SetOutputDataType(output, dtype) == ge::GRAPH_SUCCESS, "output %s is missing",
              name);
  return ge::GRAPH_SUCCESS;
}

/// Gives an output the dtype of a required input, which goes by its declared index.
inline ge::graphStatus CopyDtype(gert::InferDataTypeContext* context, size_t input, const char* input_name,
                                 size_t output, const char* output_name) {
  const ge::DataType dtype = context->GetRequiredInputDataType(input);
  OPS_REQUIRE(context, dtype != ge::DT_UNDEFINED, "input %s is missing or has no dtype", input_name);
  return SetDtype(context, output, output_name, dtype);
}

inline ge::graphStatus CheckSameDtype(const gert::InferDataTypeContext* context, size_t first,
                                      const char* first_name, size_t second, const char* second_name) {
  const ge::DataType a = context->GetRequiredInputDataType(first);
  const ge::DataType b = context->GetRequiredInputDataType(second);
  OPS_REQUIRE(context, a == b, "%s is %s and %s is %s, but they must have one dtype", first_name, a,
              second_name, b);
  return ge::GRAPH_SUCCESS;
}

/// The dtype function of an operator whose output y has the dtype of its first input, x.
inline ge::graphStatus InferDtypeOfX(gert::InferDataTypeContext* context) {
  return CopyDtype(context, 0, "x", 0, "y");
}

}  // namespace ops::rules
