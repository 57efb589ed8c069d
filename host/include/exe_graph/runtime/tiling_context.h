#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"
#include "infercheck/fields.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

namespace gert {

struct Dim3 {
  Dim3(uint32_t x_size = 1, uint32_t y_size = 1, uint32_t z_size = 1) : x(x_size), y(y_size), z(z_size) {}

  uint32_t x, y, z;
};

}  // namespace gert

namespace infercheck::host {

/// What the two contexts of tiling hold besides the node.
struct TilingSlots {
  const char* compiled_json = nullptr;
  void* compile_info = nullptr;
  fe::PlatFormInfos* platform = nullptr;
  int32_t deterministic = 0;
  int32_t deterministic_level = 0;
  bool pcie_through = false;
  size_t output_count = 0;
  const gert::Tensor* const* outputs = nullptr;
  gert::TilingData* data = nullptr;
  gert::ContinuousVector* workspaces = nullptr;

  uint64_t key = 0;
  uint32_t block_dim = 0;
  uint32_t aicpu_block_dim = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory_size = 0;
  int32_t condition = 0;
  bool needs_atomic = false;
  gert::Dim3 simt_grid, simt_block;
};

}  // namespace infercheck::host

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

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

  const void* GetCompileInfo() const;
  template <typename T>
  INFERCHECK_UNTRACED const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }
  INFERCHECK_UNTRACED fe::PlatFormInfos* GetPlatformInfo() const { return slots().platform; }
  int32_t GetDeterministic() const;
  int32_t GetDeterministicLevel() const;
  bool GetPcieThroughFlag() const { return slots().pcie_through; }

  /// As in CANN, the indices after the last input give the outputs.
  const Tensor* GetInputTensor(size_t index) const;
  const Tensor* GetDynamicInputTensor(size_t port, size_t nth) const;
  const Tensor* GetOptionalInputTensor(size_t port) const;
  const Tensor* GetRequiredInputTensor(size_t port) const;
  const StorageShape* GetInputShape(size_t index) const;
  const StorageShape* GetDynamicInputShape(size_t port, size_t nth) const;
  const StorageShape* GetOptionalInputShape(size_t port) const;
  const StorageShape* GetRequiredInputShape(size_t port) const;
  const StorageShape* GetOutputShape(size_t index) const;

  // No case has a view, but a test may give an input one.
  bool InputIsView(size_t index) const { return GetInputStride(index) != nullptr; }
  bool OptionalInputIsView(size_t port) const { return DynamicInputIsView(port, 0); }
  bool RequiredInputIsView(size_t port) const { return DynamicInputIsView(port, 0); }
  bool DynamicInputIsView(size_t port, size_t nth) const {
    return GetDynamicInputStride(port, nth) != nullptr;
  }
  bool OutputIsView(size_t) const { return false; }
  const Stride* GetInputStride(size_t index) const;
  const Stride* GetOptionalInputStride(size_t port) const { return GetDynamicInputStride(port, 0); }
  const Stride* GetRequiredInputStride(size_t port) const { return GetDynamicInputStride(port, 0); }
  const Stride* GetDynamicInputStride(size_t port, size_t nth) const;
  const Stride* GetOutputStride(size_t) const { return nullptr; }
  int64_t GetInputOffset(size_t index) const;
  int64_t GetOptionalInputOffset(size_t port) const { return GetDynamicInputOffset(port, 0); }
  int64_t GetRequiredInputOffset(size_t port) const { return GetDynamicInputOffset(port, 0); }
  int64_t GetDynamicInputOffset(size_t port, size_t nth) const;
  int64_t GetOutputOffset(size_t) const { return -1; }

  /// Null if it does not fit. It is neither constructed nor cleared.
  template <typename T>
  INFERCHECK_UNTRACED T* GetTilingData() {
    return static_cast<T*>(ClaimData(sizeof(T), infercheck::host::list_members<T>));
  }
  INFERCHECK_UNTRACED TilingData* GetRawTilingData() { return slots().data; }
  /// Sets their number. Null if there cannot be so many.
  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const;

  ge::graphStatus SetTilingKey(uint64_t key);
  uint64_t GetTilingKey() const { return slots().key; }
  ge::graphStatus SetBlockDim(uint32_t blocks);
  uint32_t GetBlockDim() const { return slots().block_dim; }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }

  ge::graphStatus SetTilingCond(int32_t value) { return Store(slots().condition, value); }
  int32_t GetTilingCond() const { return slots().condition; }
  ge::graphStatus SetScheduleMode(uint32_t value) { return Store(slots().schedule_mode, value); }
  uint32_t GetScheduleMode() const { return slots().schedule_mode; }
  ge::graphStatus SetAicpuBlockDim(uint32_t value) { return Store(slots().aicpu_block_dim, value); }
  uint32_t GetAicpuBlockDim() const { return slots().aicpu_block_dim; }
  ge::graphStatus SetAicpuNumBlocks(uint32_t value) { return Store(slots().aicpu_block_dim, value); }
  uint32_t GetAicpuNumBlocks() const { return slots().aicpu_block_dim; }
  ge::graphStatus SetLocalMemorySize(uint32_t value) { return Store(slots().local_memory_size, value); }
  uint32_t GetLocalMemorySize() const { return slots().local_memory_size; }
  ge::graphStatus SetDynUBufSize(uint32_t value) { return Store(slots().local_memory_size, value); }
  uint32_t GetDynUBufSize() const { return slots().local_memory_size; }
  ge::graphStatus SetNeedAtomic(bool value) { return Store(slots().needs_atomic, value); }
  bool NeedAtomic() const { return slots().needs_atomic; }
  ge::graphStatus SetSimtGridDim(const Dim3& value) { return Store(slots().simt_grid, value); }
  const Dim3* GetSimtGridDim() const { return &slots().simt_grid; }
  ge::graphStatus SetSimtBlockDim(const Dim3& value) { return Store(slots().simt_block, value); }
  const Dim3* GetSimtBlockDim() const { return &slots().simt_block; }

 private:
  INFERCHECK_UNTRACED infercheck::host::TilingSlots& slots() const { return *node_.view_->tiling; }
  void* ClaimData(size_t bytes, infercheck::host::FieldLister lister);
  template <typename T>
  INFERCHECK_UNTRACED static ge::graphStatus Store(T& slot, const T& value) {
    slot = value;
    return ge::GRAPH_SUCCESS;
  }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const ge::char_t* GetCompiledJson() const { return node_.view_->tiling->compiled_json; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node_.view_->tiling->compile_info);
  }
  fe::PlatFormInfos* GetPlatformInfo() const { return node_.view_->tiling->platform; }
};

}  // namespace gert
