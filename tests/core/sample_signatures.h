#pragma once

#include "core/cxx/proto.h"

namespace infercheck {

/// Has every kind of port.
inline const Signature& ports_signature() {
  static const Signature signature = parse_proto(R"(REG_OP(Op)
      .INPUT(x, TensorType({DT_FLOAT16})).OPTIONAL_INPUT(bias, TensorType({DT_FLOAT16}))
      .OUTPUT(y, TensorType({DT_FLOAT16})).DYNAMIC_OUTPUT(parts, TensorType({DT_FLOAT16}))
      .ATTR(axis, Int, -1).ATTR(quant_mode, String, "pertoken")
      .OP_END_FACTORY_REG(Op))");
  return signature;
}

inline const Signature& dynamic_signature() {
  static const Signature signature = parse_proto(R"(REG_OP(Cat)
      .DYNAMIC_INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).REQUIRED_ATTR(N, Int)
      .OP_END_FACTORY_REG(Cat))");
  return signature;
}

/// Has every type of attribute, and every way of sharing a name.
inline const Signature& crowded_signature() {
  static const Signature signature = parse_proto(R"(REG_OP(All)
      .INPUT(out, "T").OPTIONAL_INPUT(value, "T").OPTIONAL_INPUT(size, "T").DYNAMIC_INPUT(axes, "T")
      .OPTIONAL_INPUT(twice, "T").OPTIONAL_INPUT(twice, "T").OPTIONAL_INPUT(type, "T")
      .OUTPUT(out, "T").DYNAMIC_OUTPUT(y, "T")
      .ATTR(size, Int, 0).ATTR(eps, Float, 0.5).ATTR(flag, Bool, false).ATTR(mode, String, "")
      .ATTR(type, Type, DT_FLOAT).ATTR(value, Tensor, Tensor()).ATTR(axes, ListInt, {})
      .REQUIRED_ATTR(scales, ListFloat).ATTR(mask, ListBool, {}).ATTR(names, ListString, {})
      .ATTR(types, ListType, {}).ATTR(pads, ListListInt, {}).ATTR(grid, ListListFloat, {}).ATTR(flag, Bool, true)
      .OP_END_FACTORY_REG(All))");
  return signature;
}

}  // namespace infercheck
