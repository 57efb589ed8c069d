#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/op_const_def.h"
#include "tiling/platform/platform_ascendc.h"

// Each takes a TilingContext or a TilingParseContext.
namespace Ops::Base {

uint32_t GetAivCoreNum(const void* context);
uint32_t GetAicCoreNum(const void* context);
uint32_t GetUbSize(const void* context);
uint32_t GetWorkspaceSize(const void* context);

template <typename Context>
uint32_t GetUbBlockSize(const Context*) {
  return 32;
}
template <typename Context>
uint32_t GetVRegSize(const Context*) {
  return 256;
}
template <typename Context>
uint32_t GetSimtMaxThreadNum(const Context*) {
  return 2048;
}
template <typename Context>
uint32_t GetSimtMaxDCacheSize(const Context*) {
  return 131072;
}
template <typename Context>
uint32_t GetCacheLineSize(const Context*) {
  return 256;
}
template <typename Context>
uint32_t GetSectorCacheLineSize(const Context*) {
  return 128;
}
template <typename Context>
uint32_t GetNddmaDcacheSize(const Context*) {
  return 8192;
}

}  // namespace Ops::Base
