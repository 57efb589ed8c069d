#pragma once

#include <vector>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "graph/ascend_string.h"

// For functions that plan a task or check support, and share a file with inference. They never run.
namespace gert {

enum class ExecuteMode { kStaticOffloadExecute, kDynamicExecute, kEnd };
enum class SyncResType { SYNC_RES_EVENT, SYNC_RES_NOTIFY, END };

struct StreamInfo {
  ge::AscendString name;
  ge::AscendString reuse_key;
  std::vector<int64_t> depend_value_input_indices;
  bool required = true;
  bool is_valid = false;
  int64_t stream_id = -1;
};

struct SyncResInfo {
  SyncResType type{};
  ge::AscendString name;
  ge::AscendString reuse_key;
  bool required = true;
  bool is_valid = false;
  int32_t sync_res_id = -1;
};

class OpCheckContext : public ExtendedKernelContext {
 public:
  INFERCHECK_DECLARED(bool, IsConstInput)
  INFERCHECK_DECLARED(const StorageShape*, GetInputShape)
  INFERCHECK_DECLARED(const StorageShape*, GetOutputShape)
};

class ExeResGenerationContext : public ExtendedKernelContext {
 public:
  INFERCHECK_DECLARED(const StorageShape*, GetInputShape)
  INFERCHECK_DECLARED(const StorageShape*, GetOutputShape)
  INFERCHECK_DECLARED(ExecuteMode, GetExecuteMode)
  INFERCHECK_DECLARED(int64_t, GetStreamId)
  INFERCHECK_DECLARED(int64_t, GetOpId)
  INFERCHECK_DECLARED(bool, IsConstInput)
  INFERCHECK_DECLARED(bool, GetStrAttrVal)
  INFERCHECK_DECLARED(bool, SetStrAttrVal)
  INFERCHECK_DECLARED(bool, GetIntAttrVal)
  INFERCHECK_DECLARED(bool, SetIntAttrVal)
  INFERCHECK_DECLARED(ge::graphStatus, SetAttachedStreamInfos)
  INFERCHECK_DECLARED(ge::graphStatus, SetSyncResInfos)
  INFERCHECK_DECLARED(ge::graphStatus, SetListStr)
  INFERCHECK_DECLARED(std::vector<StreamInfo>, GetAttachedStreamInfos)
  INFERCHECK_DECLARED(std::vector<SyncResInfo>, GetSyncResInfos)
  INFERCHECK_DECLARED(std::vector<int64_t>, GetWorkspaceBytes)
  void SetWorkspaceBytes(const std::vector<int64_t>&) const { infercheck::host::unsupported(); }
};

}  // namespace gert
