#include "opdev/platform.h"

#include <cstdio>

#include "acl/acl_platform.h"
#include "host/runtime/call.h"
#include "op_common/op_host/util/op_arch_helper.h"
#include "platform/platform_info.h"
#include "runtime/rt_external_base.h"
#include "tiling/platform/platform_ascendc.h"

// The chip of the running case, as CANN's three platform APIs describe it.
using infercheck::host::read_chip;

namespace {

/// Of a family's largest member. Memories are in KiB.
struct Sizes {
  uint32_t cube_cores, vector_cores;
  uint64_t l0_ab, l0_c, l1, l2, ub;
};

constexpr Sizes kSizes310P{10, 8, 64, 256, 1024, 16 << 10, 256};
constexpr Sizes kSizes910B{24, 48, 64, 128, 512, 192 << 10, 192};
constexpr Sizes kSizes950{36, 72, 64, 256, 512, 128 << 10, 248};

struct Chip {
  std::string_view name;
  /// Of that member; empty if it is unknown.
  std::string_view full_name;
  platform_ascendc::SocVersion version = platform_ascendc::SocVersion::RESERVED_VERSION;
  op::SocVersion aclnn_version = op::SocVersion::RESERVED_VERSION;
  NpuArch architecture = NpuArch::DAV_RESV;
  const Sizes* sizes = nullptr;
};

using Kernel = platform_ascendc::SocVersion;
using Aclnn = op::SocVersion;
constexpr Chip kChips[] = {
    {"Ascend910", "Ascend910A", Kernel::ASCEND910, Aclnn::ASCEND910, NpuArch::DAV_1001},
    {"Ascend310P", "Ascend310P3", Kernel::ASCEND310P, Aclnn::ASCEND310P, NpuArch::DAV_2002, &kSizes310P},
    {"Ascend910B", "Ascend910B1", Kernel::ASCEND910B, Aclnn::ASCEND910B, NpuArch::DAV_2201, &kSizes910B},
    {"Ascend910_93", "Ascend910_9391", Kernel::ASCEND910B, Aclnn::ASCEND910_93, NpuArch::DAV_2201,
     &kSizes910B},
    {"Ascend310B", "Ascend310B1", Kernel::ASCEND310B, Aclnn::ASCEND310B, NpuArch::DAV_3002},
    {"Ascend950", "Ascend950PR_9599", Kernel::ASCEND950, Aclnn::ASCEND950, NpuArch::DAV_3510, &kSizes950},
    {"Ascend910_95", "Ascend910_9599", Kernel::ASCEND950, Aclnn::ASCEND950, NpuArch::DAV_3510, &kSizes950},
    {"Ascend350", "", Kernel::ASCEND350, Aclnn::ASCEND350, NpuArch::DAV_3510},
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
const Sizes& running_sizes() {
  const Sizes* sizes = running_chip().sizes;
  return sizes == nullptr ? kSizes910B : *sizes;
}

/// In bytes. fe::LocalMemType and CoreMemType number these memories alike.
uint64_t memory_size(int memory) {
  const Sizes& sizes = running_sizes();
  const std::array kib{sizes.l0_ab, sizes.l0_ab, sizes.l0_c, sizes.l1, sizes.l2, sizes.ub};
  if (static_cast<std::size_t>(memory) >= kib.size()) infercheck::host::unsupported();
  return kib[memory] << 10;
}

}  // namespace

namespace fe {

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager instance;
  return instance;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) {
  optional.soc_version = running_full_name();
  info.str_info.short_soc_version = running_chip().name;
  const Sizes& sizes = running_sizes();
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

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) {
  if (section != "version") return false;
  if (key == "NpuArch") {
    value = std::to_string(static_cast<uint32_t>(running_chip().architecture));
  } else if (key == "SoC_version" || key == "Short_SoC_version") {
    value = key == "SoC_version" ? running_full_name() : running_chip().name;
  } else {
    return false;
  }
  return true;
}

uint32_t PlatFormInfos::GetCoreNum() const { return running_sizes().cube_cores; }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) {
  return type == "VectorCore" ? running_sizes().vector_cores : GetCoreNum();
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) {
  size = memory_size(static_cast<int>(memory));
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

void opbase::ArchConfigHelper::AddConfigByArch(ops::OpAICoreDef& cores, NpuArch architecture,
                                               const ops::OpAICoreConfig& config) {
  for (const Chip& chip : kChips) {
    if (chip.architecture == architecture) cores.AddConfig(std::string(chip.name).c_str(), config);
  }
}

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const { return running_chip().version; }
NpuArch PlatformAscendC::GetCurNpuArch() const { return running_chip().architecture; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return running_sizes().cube_cores; }

uint32_t PlatformAscendC::GetCoreNumAiv() const {
  const bool has_mixed_cores = GetCurNpuArch() == NpuArch::DAV_2002;
  return has_mixed_cores ? GetCoreNumAic() : running_sizes().vector_cores;
}

void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
  constexpr uint64_t kReserved = 256;
  const bool reserves =
      GetCurNpuArch() == NpuArch::DAV_2201 && (memory == CoreMemType::UB || memory == CoreMemType::L1);
  size = memory_size(static_cast<int>(memory)) - (reserves ? kReserved : 0);
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*chip*/) {
  static PlatformAscendC instance(nullptr);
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
