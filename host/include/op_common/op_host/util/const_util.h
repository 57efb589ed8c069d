#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"

namespace infercheck::host {
bool read_first_integer(const gert::Tensor* tensor, int64_t& value);
bool read_integers(const gert::Tensor* tensor, gert::Shape& values);
}  // namespace infercheck::host

namespace Ops::Base {

// Sources rely on this: CANN's header has it.
using namespace ge;

template <typename Element, typename T>
INFERCHECK_UNTRACED bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
  const Element* data = tensor->GetData<Element>();
  OP_CHECK_IF(data == nullptr || tensor->GetSize() == 0, OP_LOGE("", "the tensor has no value"),
              return false);
  value = static_cast<T>(*data);
  return true;
}

/// Values are not checked, and those past the largest rank are dropped.
template <typename Element>
INFERCHECK_UNTRACED bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& values) {
  const Element* data = tensor->GetData<Element>();
  OP_CHECK_IF(data == nullptr, OP_LOGE("", "the tensor is not constant"), return false);
  const int64_t count = tensor->GetShapeSize();
  values.SetDimNum(0);
  for (int64_t index = 0; index < count; ++index) values.AppendDim(data[index]);
  return true;
}

/// Element 0 of a 32-bit or 64-bit integer constant, by instance index.
template <typename Context, typename T>
INFERCHECK_UNTRACED bool GetConstInt(const Context* context, int64_t index, T& value) {
  int64_t first = 0;
  if (context == nullptr || !infercheck::host::read_first_integer(context->GetInputTensor(index), first)) {
    return false;
  }
  value = static_cast<T>(first);
  return true;
}

template <typename Context>
INFERCHECK_UNTRACED bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& values) {
  return context != nullptr && infercheck::host::read_integers(context->GetInputTensor(index), values);
}

}  // namespace Ops::Base
