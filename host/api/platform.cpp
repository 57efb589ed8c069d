#include "host/runtime/call.h"
#include "platform/platform_info.h"
#include "tiling/platform/platform_ascendc.h"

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

namespace platform_ascendc {
namespace {

struct Chip {
  std::string_view name;
  SocVersion version = SocVersion::RESERVED_VERSION;
  NpuArch architecture = NpuArch::DAV_RESV;
};

Chip running_chip() {
  static constexpr Chip kChips[] = {
      {"Ascend910", SocVersion::ASCEND910, NpuArch::DAV_1001},
      {"Ascend310P", SocVersion::ASCEND310P, NpuArch::DAV_2002},
      {"Ascend910B", SocVersion::ASCEND910B, NpuArch::DAV_2201},
      {"Ascend910_93", SocVersion::ASCEND910_93, NpuArch::DAV_2201},
      {"Ascend310B", SocVersion::ASCEND310B, NpuArch::DAV_3002},
      {"Ascend950", SocVersion::ASCEND950, NpuArch::DAV_3510},
      {"Ascend910_95", SocVersion::ASCEND910_95, NpuArch::DAV_3510},
      {"Ascend350", SocVersion::ASCEND350, NpuArch::DAV_3510},
      {"Ascend610Lite", SocVersion::ASCEND610LITE, NpuArch::DAV_3102},
      {"MC62", SocVersion::MC62CM12A, NpuArch::DAV_5102},
      {"KirinX90", SocVersion::KIRINX90, NpuArch::DAV_3003},
      {"Kirin9030", SocVersion::KIRIN9030, NpuArch::DAV_3113},
      {"MC62CM12A", SocVersion::MC62CM12A, NpuArch::DAV_5102},
  };
  const std::string_view name = read_chip();
  for (const Chip& chip : kChips) {
    if (chip.name == name) return chip;
  }
  return {};
}

}  // namespace

SocVersion PlatformAscendC::GetSocVersion() const { return running_chip().version; }
NpuArch PlatformAscendC::GetCurNpuArch() const { return running_chip().architecture; }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*chip*/) {
  static PlatformAscendC instance(nullptr);
  return &instance;
}

}  // namespace platform_ascendc
