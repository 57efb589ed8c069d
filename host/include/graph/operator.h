#pragma once

#include <map>

#include "graph/tensor.h"

// The graph's node, for support checks that share a file with an OpDef. It compiles and links, and never
// runs.
namespace ge {

// Sources rely on these: CANN's header has them.
// NOLINTBEGIN(misc-unused-using-decls)
using std::function;
using std::shared_ptr;
using std::string;
// NOLINTEND(misc-unused-using-decls)

class Operator {
 public:
  std::string GetName() const { infercheck::host::unsupported(); }
  std::string GetOpType() const { infercheck::host::unsupported(); }
  graphStatus GetName(AscendString&) const { infercheck::host::unsupported(); }
  graphStatus GetOpType(AscendString&) const { infercheck::host::unsupported(); }
  INFERCHECK_DECLARED(bool, IsEmpty)
  INFERCHECK_DECLARED(size_t, GetInputsSize)
  INFERCHECK_DECLARED(size_t, GetOutputsSize)
  INFERCHECK_DECLARED(int32_t, GetDynamicInputNum)
  INFERCHECK_DECLARED(int32_t, GetDynamicOutputNum)
  INFERCHECK_DECLARED(TensorDesc, GetInputDesc)
  INFERCHECK_DECLARED(TensorDesc, GetInputDescByName)
  INFERCHECK_DECLARED(TensorDesc, GetDynamicInputDesc)
  INFERCHECK_DECLARED(TensorDesc, GetOutputDesc)
  INFERCHECK_DECLARED(TensorDesc, GetOutputDescByName)
  INFERCHECK_DECLARED(TensorDesc, GetDynamicOutputDesc)
  INFERCHECK_DECLARED(graphStatus, TryGetInputDesc)
  INFERCHECK_DECLARED(graphStatus, GetInputConstData)
  INFERCHECK_DECLARED(graphStatus, GetAttr)
  INFERCHECK_DECLARED(graphStatus, UpdateInputDesc)
  INFERCHECK_DECLARED(graphStatus, UpdateOutputDesc)
  INFERCHECK_DECLARED(graphStatus, UpdateDynamicInputDesc)
  INFERCHECK_DECLARED(graphStatus, UpdateDynamicOutputDesc)
  INFERCHECK_DECLARED(Operator&, SetAttr)
  INFERCHECK_DECLARED(Operator&, SetInput)
};

}  // namespace ge
