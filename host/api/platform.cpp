#include "host/runtime/call.h"
#include "platform/platform_info.h"

using infercheck::host::read_chip;

namespace fe {

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager instance;
  return instance;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) {
  optional.soc_version = info.str_info.short_soc_version = read_chip();
  return 0;
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) {
  if (section != "version" || (key != "SoC_version" && key != "Short_SoC_version")) return false;
  value = read_chip();
  return true;
}

std::string OptionalInfos::GetSocVersion() { return std::string(read_chip()); }

}  // namespace fe
