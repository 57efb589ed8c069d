#pragma once

#include "platform/platform_infos_def.h"

namespace fe {

/// Describes the chip of the running case. Each call returns 0, for success.
class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  static PlatformInfoManager& GeInstance() { return Instance(); }

  uint32_t InitializePlatformInfo() { return 0; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional);
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos&, OptionalInfos&) { return 0; }
  uint32_t GetPlatformInstanceByDevice(uint32_t, PlatFormInfos&) { return 0; }
  uint32_t GetRuntimePlatformInfosByDevice(uint32_t, PlatFormInfos&, bool = false) { return 0; }
  uint32_t Finalize() { return 0; }
  INFERCHECK_DECLARED(uint32_t, GetPlatformInfo)
  INFERCHECK_DECLARED(uint32_t, GetPlatformInfos)
  INFERCHECK_DECLARED(uint32_t, UpdatePlatformInfos)
  INFERCHECK_DECLARED(uint32_t, InitRuntimePlatformInfos)

  /// How a test chooses the chip: it describes one here, and then names it.
  std::map<std::string, PlatformInfo> platform_info_map_;
  void SetOptionalCompilationInfo(const OptionalInfo& info);
  void SetOptionalCompilationInfo(const OptionalInfos&) {}
};

}  // namespace fe
