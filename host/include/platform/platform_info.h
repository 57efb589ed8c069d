#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "platform/platform_infos_def.h"

namespace fe {

struct StrInfo {
  std::string short_soc_version;
};

struct PlatformInfo {
  StrInfo str_info;
};

struct OptionalInfo {
  std::string soc_version;
};

/// Names the chip of the running case. Each call returns 0, for success.
class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  static PlatformInfoManager& GeInstance() { return Instance(); }

  uint32_t InitializePlatformInfo() { return 0; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional);
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos&, OptionalInfos&) { return 0; }
};

}  // namespace fe
