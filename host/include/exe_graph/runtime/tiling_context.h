#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

// The tiling API, for sources that keep tiling beside inference. It compiles and links, and never runs.
namespace gert {

class TilingData {
 public:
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
