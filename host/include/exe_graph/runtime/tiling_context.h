#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

// The tiling API, for sources that keep tiling beside inference. It compiles and links, and never runs.
namespace gert {

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;
};

class TilingData {
 public:
  INFERCHECK_DECLARED(std::unique_ptr<uint8_t[]>, CreateCap)
  INFERCHECK_DECLARED(void, Init)
  INFERCHECK_DECLARED(ge::graphStatus, CalcTotalSize)
  INFERCHECK_DECLARED(ge::graphStatus, AppendConvertedAttrVal)
  size_t GetCapacity() const { infercheck::host::unsupported(); }
  size_t GetDataSize() const { infercheck::host::unsupported(); }
  void SetDataSize(size_t) { infercheck::host::unsupported(); }
  void* GetData() const { infercheck::host::unsupported(); }
  void* Expand(size_t) { infercheck::host::unsupported(); }
  template <typename T>
  ge::graphStatus Append(const T&, size_t = 1) {
    infercheck::host::unsupported();
  }
  template <typename T>
  TilingData& operator<<(const T&) {
    infercheck::host::unsupported();
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  enum TilingOutputIndex {
    kOutputTilingKey,
    kOutputBlockDim,
    kOutputSimdNumBlocks = kOutputBlockDim,
    kOutputAtomicCleanFlag,
    kOutputTilingData,
    kOutputWorkspace,
    kOutputTilingCond,
    kOutputScheduleMode,
    kOutputLocalMemorySize,
    kOutputDynUBufSize = kOutputLocalMemorySize,
    kOutputAicpuBlockDim,
    kOutputAicpuNumBlocks = kOutputAicpuBlockDim,
    kOutputSimtBlockDim,
    kOutputSimtGridDim,
    kOutputNum
  };

  INFERCHECK_DECLARED(bool, InputIsView)
  INFERCHECK_DECLARED(bool, OptionalInputIsView)
  INFERCHECK_DECLARED(bool, RequiredInputIsView)
  INFERCHECK_DECLARED(bool, DynamicInputIsView)
  INFERCHECK_DECLARED(bool, OutputIsView)
  INFERCHECK_DECLARED(const Stride*, GetInputStride)
  INFERCHECK_DECLARED(const Stride*, GetOptionalInputStride)
  INFERCHECK_DECLARED(const Stride*, GetRequiredInputStride)
  INFERCHECK_DECLARED(const Stride*, GetDynamicInputStride)
  INFERCHECK_DECLARED(const Stride*, GetOutputStride)
  INFERCHECK_DECLARED(int64_t, GetInputOffset)
  INFERCHECK_DECLARED(int64_t, GetOptionalInputOffset)
  INFERCHECK_DECLARED(int64_t, GetRequiredInputOffset)
  INFERCHECK_DECLARED(int64_t, GetDynamicInputOffset)
  INFERCHECK_DECLARED(int64_t, GetOutputOffset)
  INFERCHECK_DECLARED(ge::graphStatus, SetSimtGridDim)
  INFERCHECK_DECLARED(ge::graphStatus, SetSimtBlockDim)
  INFERCHECK_DECLARED(const Dim3*, GetSimtGridDim)
  INFERCHECK_DECLARED(const Dim3*, GetSimtBlockDim)

  const void* GetCompileInfo() const { infercheck::host::unsupported(); }
  template <typename T>
  const T* GetCompileInfo() const {
    infercheck::host::unsupported();
  }
  fe::PlatFormInfos* GetPlatformInfo() const { infercheck::host::unsupported(); }
  int32_t GetDeterministic() const { infercheck::host::unsupported(); }
  int32_t GetDeterministicLevel() const { infercheck::host::unsupported(); }

  const StorageShape* GetInputShape(size_t) const { infercheck::host::unsupported(); }
  const StorageShape* GetOptionalInputShape(size_t) const { infercheck::host::unsupported(); }
  const StorageShape* GetRequiredInputShape(size_t) const { infercheck::host::unsupported(); }
  const StorageShape* GetDynamicInputShape(size_t, size_t) const { infercheck::host::unsupported(); }
  const StorageShape* GetOutputShape(size_t) const { infercheck::host::unsupported(); }
  const Tensor* GetInputTensor(size_t) const { infercheck::host::unsupported(); }
  const Tensor* GetOptionalInputTensor(size_t) const { infercheck::host::unsupported(); }
  const Tensor* GetRequiredInputTensor(size_t) const { infercheck::host::unsupported(); }
  const Tensor* GetDynamicInputTensor(size_t, size_t) const { infercheck::host::unsupported(); }

  template <typename T>
  T* GetTilingData() {
    infercheck::host::unsupported();
  }
  TilingData* GetRawTilingData() { infercheck::host::unsupported(); }
  size_t* GetWorkspaceSizes(size_t) { infercheck::host::unsupported(); }
  size_t GetWorkspaceNum() const { infercheck::host::unsupported(); }
  ge::graphStatus SetNeedAtomic(bool) { infercheck::host::unsupported(); }
  bool NeedAtomic() const { infercheck::host::unsupported(); }

  ge::graphStatus SetTilingKey(uint64_t) { infercheck::host::unsupported(); }
  uint64_t GetTilingKey() const { infercheck::host::unsupported(); }
  ge::graphStatus SetTilingCond(int32_t) { infercheck::host::unsupported(); }
  int32_t GetTilingCond() const { infercheck::host::unsupported(); }
  ge::graphStatus SetScheduleMode(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetScheduleMode() const { infercheck::host::unsupported(); }
  ge::graphStatus SetBlockDim(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetBlockDim() const { infercheck::host::unsupported(); }
  ge::graphStatus SetSimdNumBlocks(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetSimdNumBlocks() const { infercheck::host::unsupported(); }
  ge::graphStatus SetAicpuBlockDim(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetAicpuBlockDim() const { infercheck::host::unsupported(); }
  ge::graphStatus SetAicpuNumBlocks(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetAicpuNumBlocks() const { infercheck::host::unsupported(); }
  ge::graphStatus SetLocalMemorySize(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetLocalMemorySize() const { infercheck::host::unsupported(); }
  ge::graphStatus SetDynUBufSize(uint32_t) { infercheck::host::unsupported(); }
  uint32_t GetDynUBufSize() const { infercheck::host::unsupported(); }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  const ge::char_t* GetCompiledJson() const { infercheck::host::unsupported(); }
  template <typename T>
  T* GetCompiledInfo() {
    infercheck::host::unsupported();
  }
  fe::PlatFormInfos* GetPlatformInfo() const { infercheck::host::unsupported(); }
};

}  // namespace gert
