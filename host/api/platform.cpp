#include "opdev/platform.h"

#include <cstdio>

#include "acl/acl_platform.h"
#include "acl/acl_rt.h"
#include "core/chip.h"
#include "host/api/chip_settings.h"
#include "host/runtime/call.h"
#include "op_common/op_host/util/op_arch_helper.h"
#include "platform/platform_info.h"
#include "runtime/rt_external_base.h"
#include "tiling/platform/platform_ascendc.h"
#include "version/metadef_version.h"

// The chip of the running case, as CANN's three platform APIs describe it.
using infercheck::host::read_chip;

namespace {

struct Chip {
  std::string_view name;
  /// Of that member; empty if it is unknown.
  std::string_view full_name;
  platform_ascendc::SocVersion version = platform_ascendc::SocVersion::RESERVED_VERSION;
  op::SocVersion aclnn_version = op::SocVersion::RESERVED_VERSION;
  NpuArch architecture = NpuArch::DAV_RESV;
};

using Kernel = platform_ascendc::SocVersion;
using Aclnn = op::SocVersion;
constexpr Chip kChips[] = {
    {"Ascend910", "Ascend910A", Kernel::ASCEND910, Aclnn::ASCEND910, NpuArch::DAV_1001},
    {"Ascend310P", "Ascend310P3", Kernel::ASCEND310P, Aclnn::ASCEND310P, NpuArch::DAV_2002},
    {"Ascend910B", "Ascend910B1", Kernel::ASCEND910B, Aclnn::ASCEND910B, NpuArch::DAV_2201},
    {"Ascend910_93", "Ascend910_9391", Kernel::ASCEND910B, Aclnn::ASCEND910_93, NpuArch::DAV_2201},
    {"Ascend310B", "Ascend310B1", Kernel::ASCEND310B, Aclnn::ASCEND310B, NpuArch::DAV_3002},
    {"Ascend950", "Ascend950PR_9599", Kernel::ASCEND950, Aclnn::ASCEND950, NpuArch::DAV_3510},
    {"Ascend910_95", "Ascend910_9599", Kernel::ASCEND950, Aclnn::ASCEND950, NpuArch::DAV_3510},
    {"Ascend350", "", Kernel::ASCEND350, Aclnn::ASCEND350, NpuArch::DAV_3510},
    {"Ascend960DT", "Ascend960DT_969C6", Kernel::RESERVED_VERSION, Aclnn::RESERVED_VERSION,
     NpuArch::DAV_9201},
    {"Ascend610Lite", "", Kernel::ASCEND610Lite, Aclnn::ASCEND610LITE, NpuArch::DAV_3102},
    {"KirinX90", "", Kernel::KIRINX90, Aclnn::KIRINX90, NpuArch::DAV_3003},
    {"Kirin9030", "", Kernel::KIRIN9030, Aclnn::KIRIN9030, NpuArch::DAV_3113},
    {"MC62", "", Kernel::MC62, Aclnn::RESERVED_VERSION, NpuArch::DAV_5102},
    {"MC62CM12A", "", Kernel::MC62, Aclnn::RESERVED_VERSION, NpuArch::DAV_5102},
};

std::string full_name_of_tests;

/// A case may name a family or one of its members, whose name starts with the family's.
Chip running_chip() {
  const std::string_view name = read_chip();
  Chip found;
  for (const Chip& chip : kChips) {
    const bool is_member = name.starts_with(chip.name) && !name.substr(chip.name.size()).starts_with('_');
    if (is_member && chip.name.size() > found.name.size()) found = chip;
  }
  if (found.name != name || found.full_name.empty()) found.full_name = name;
  if (found.name.empty()) found.name = name;
  return found;
}

/// A test gets back the name that it gave.
std::string_view running_full_name() {
  return infercheck::host::taking_notes || full_name_of_tests.empty() ? running_chip().full_name
                                                                      : full_name_of_tests;
}

/// A chip whose sizes are unknown has those of the default one.
const infercheck::ChipSizes& running_sizes() {
  const infercheck::ChipSizes* sizes = infercheck::find_sizes(running_chip().name);
  return sizes == nullptr ? *infercheck::find_sizes(infercheck::kDefaultChip) : *sizes;
}

}  // namespace

const infercheck::host::ChipSettings& infercheck::host::running_settings() {
  static std::map<std::string, ChipSettings, std::less<>> by_name;
  // The lookup below is paid once for each change of chip.
  static std::string last_chip;
  static const ChipSettings* last = nullptr;
  const std::string_view chip = read_chip();
  if (last != nullptr && chip == last_chip && full_name_of_tests.empty()) return *last;
  last_chip = chip;
  const std::string_view full_name = running_full_name();
  auto found = by_name.find(full_name);
  if (found == by_name.end()) {
    const Chip known = running_chip();
    found = by_name
                .emplace(full_name, describe_chip(known.name, full_name,
                                                  static_cast<uint32_t>(known.architecture), running_sizes()))
                .first;
  }
  return *(last = &found->second);
}

namespace fe {

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager instance;
  return instance;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) {
  optional.soc_version = running_full_name();
  info.str_info.short_soc_version = running_chip().name;
  const infercheck::ChipSizes& sizes = running_sizes();
  info.soc_info = {sizes.cube_cores, sizes.vector_cores, sizes.l2 << 10,
                   static_cast<int32_t>(running_chip().architecture)};
  info.ai_core_spec = {sizes.l0_ab << 10, sizes.l0_ab << 10, sizes.l0_c << 10,
                       sizes.l1 << 10,    sizes.ub << 10,    32};
  optional.ai_core_num = sizes.cube_cores;
  return 0;
}

void PlatformInfoManager::SetOptionalCompilationInfo(const OptionalInfo& info) {
  if (infercheck::host::taking_notes) infercheck::host::unsupported();
  const std::string& short_name = platform_info_map_[info.soc_version].str_info.short_soc_version;
  full_name_of_tests = info.soc_version;
  infercheck::host::chip_of_tests = short_name.empty() ? info.soc_version : short_name;
}

std::string OptionalInfos::GetSocVersion() { return std::string(running_full_name()); }

}  // namespace fe

rtError_t rtGetSocSpec(const char* section, const char* key, char* text, uint32_t room) {
  std::string value;
  if (!fe::PlatFormInfos().GetPlatformRes(section, key, value) || value.size() >= room) return 1;
  std::snprintf(text, room, "%s", value.c_str());
  return RT_ERROR_NONE;
}

aclError aclplatformGetDeviceInfo(aclplatformDevInfo /*what*/, char* text, uint32_t room) {
  return rtGetSocSpec("version", "NpuArch", text, room);
}

aclError aclsysGetVersionNum(char* /*package*/, int32_t* version) {
  *version = METADEF_VERSION_NUM;
  return ACL_SUCCESS;
}

const char* aclrtGetSocName() { return fe::PlatFormInfos().text("version", "SoC_version").c_str(); }

void opbase::ArchConfigHelper::AddConfigByArch(ops::OpAICoreDef& cores, NpuArch architecture,
                                               const ops::OpAICoreConfig& config) {
  for (const Chip& chip : kChips) {
    if (chip.architecture == architecture) cores.AddConfig(std::string(chip.name).c_str(), config);
  }
}

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const {
  const auto* chip = std::ranges::find(kChips, platform().text("version", "Short_SoC_version"), &Chip::name);
  return chip == std::end(kChips) ? SocVersion::RESERVED_VERSION : chip->version;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*chip*/) {
  static fe::PlatFormInfos running;
  static PlatformAscendC instance(&running);
  return &instance;
}

}  // namespace platform_ascendc

namespace op {

SocVersion PlatformInfo::GetSocVersion() const { return running_chip().aclnn_version; }
NpuArch PlatformInfo::GetCurNpuArch() const { return running_chip().architecture; }
uint32_t PlatformInfo::GetCubeCoreNum() const { return running_sizes().cube_cores; }
uint32_t PlatformInfo::GetVectorCoreNum() const { return running_sizes().vector_cores; }

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo kInstance;
  return kInstance;
}

ge::AscendString ToString(SocVersion version) {
  for (const Chip& chip : kChips) {
    if (chip.aclnn_version == version && version != SocVersion::RESERVED_VERSION)
      return {chip.name.data(), chip.name.size()};
  }
  return "UnknownSocVersion";
}

}  // namespace op
