#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"
#include "tiling/platform/platform_ascendc.h"

// A chip's sizes are for tiling, which never runs.
namespace Ops::Base {

inline uint32_t GetAivCoreNum(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetAicCoreNum(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetUbSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetUbBlockSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetVRegSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetSimtMaxThreadNum(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetSimtMaxDCacheSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetCacheLineSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetSectorCacheLineSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetNddmaDcacheSize(const void*) { infercheck::host::unsupported(); }
inline uint32_t GetWorkspaceSize(const void*) { infercheck::host::unsupported(); }

}  // namespace Ops::Base
