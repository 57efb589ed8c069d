#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "exe_graph/runtime/base_type.h"
#include "exe_graph/runtime/exe_res_generation_context.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/op_execute_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/ascend_string.h"
#include "graph/infer_format_context.h"

namespace infercheck::host {
struct Registration;
}  // namespace infercheck::host

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

/// A chain of calls on a temporary, which takes effect when it is copied.
class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
  using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
  using TilingKernelFunc = UINT32 (*)(TilingContext*);
  using TilingParseFunc = UINT32 (*)(TilingParseContext*);
  using KernelFunc = UINT32 (*)(KernelContext*);
  using OpType = ge::AscendString;
  using Indices = std::initializer_list<int32_t>;

  explicit OpImplRegisterV2(const ge::char_t* op);
  OpImplRegisterV2(const OpImplRegisterV2& chain);
  OpImplRegisterV2& operator=(const OpImplRegisterV2&) = delete;

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function);
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function);
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
  OpImplRegisterV2& InputsDataDependency(Indices ports);

  OpImplRegisterV2& PrivateAttr(const ge::char_t* name);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, int64_t value);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, float value);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, bool value);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, const ge::char_t* value);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, const std::vector<int64_t>& values);
  OpImplRegisterV2& PrivateAttr(const ge::char_t* name, const std::vector<float>& values);

  OpImplRegisterV2& OutputShapeDependOnCompute(Indices ports);

  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t = 0);
  template <typename T>
  OpImplRegisterV2& TilingParse([[maybe_unused]] TilingParseFunc function) {
#ifdef INFERCHECK_TILING
    return SetParser(
        function, []() -> void* { return new T(); }, [](void* info) { delete static_cast<T*>(info); });
#else
    return *this;
#endif
  }
  /// As in CANN, the two kinds of context are one.
  template <typename T>
  OpImplRegisterV2& TilingParse(KernelFunc function) {
    return TilingParse<T>(reinterpret_cast<TilingParseFunc>(reinterpret_cast<void (*)()>(function)));
  }
  OpImplRegisterV2& TilingInputsDataDependency(Indices ports, std::initializer_list<TilingPlacement> = {});

  /// Only tests call it.
  OpImplRegisterV2& GenSimplifiedKey(UINT32 (*function)(TilingContext*, ge::char_t*));

  // The rest bear on neither inference nor tiling.
  OpImplRegisterV2& HostInputs(Indices) { return *this; }
  OpImplRegisterV2& SetSupportPcieThrough() { return *this; }
  OpImplRegisterV2& NullableOutputs(Indices) { return *this; }

  OpImplRegisterV2& InferFormat(UINT32 (*)(InferFormatContext*)) { return *this; }
  OpImplRegisterV2& OpExecuteFunc(UINT32 (*)(OpExecuteContext*)) { return *this; }
  OpImplRegisterV2& Op2StageExecuteFuncs(UINT32 (*)(OpExecutePrepareContext*),
                                         UINT32 (*)(OpExecuteLaunchContext*)) {
    return *this;
  }
  OpImplRegisterV2& CalcOpParam(UINT32 (*)(ExeResGenerationContext*)) { return *this; }
  OpImplRegisterV2& GenerateTask(UINT32 (*)(const ExeResGenerationContext*,
                                            std::vector<std::vector<uint8_t>>&)) {
    return *this;
  }
  OpImplRegisterV2& CheckSupport(UINT32 (*)(const OpCheckContext*, ge::AscendString&)) { return *this; }
  OpImplRegisterV2& OpSelectFormat(UINT32 (*)(const OpCheckContext*, ge::AscendString&)) { return *this; }
  template <typename Function>
  OpImplRegisterV2& ExceptionDumpParseFunc(Function) {
    return *this;
  }

 private:
  OpImplRegisterV2& SetParser(TilingParseFunc parse, void* (*create)(), void (*destroy)(void*));

  /// The registry owns it, so a registration needs no destructor.
  infercheck::host::Registration* draft_;
};

}  // namespace gert

#define IMPL_OP(op)                                                                                    \
  [[maybe_unused]] static gert::OpImplRegisterV2 INFERCHECK_JOIN(op_impl_register_##op, __COUNTER__) = \
      gert::OpImplRegisterV2(#op)
#define IMPL_OP_DEFAULT() IMPL_OP(DefaultImpl)
#define IMPL_OP_INFERSHAPE(op) \
  gert::OpImplRegisterV2 op_impl_register_infershape_##op = gert::OpImplRegisterV2(#op)
#define IMPL_OP_OPTILING(op) \
  gert::OpImplRegisterV2 op_impl_register_optiling_##op = gert::OpImplRegisterV2(#op)
