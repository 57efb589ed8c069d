#include "host/api/chip_settings.h"

#include <cstdlib>

#include "core/text/spelling.h"

#include "tiling/platform/platform_ascendc.h"

// A chip's settings, and the two classes through which sources read them.
namespace infercheck::host {

ChipSettings describe_chip(std::string_view name, std::string_view full_name, std::uint32_t architecture,
                           const ChipSizes& sizes) {
  using std::to_string;
  const auto bytes = [](std::uint64_t kib) { return to_string(kib << 10); };
  const bool has_registers = sizes.architecture == 3510 || sizes.architecture == 9201;
  ChipSettings chip;
  chip.sections["version"] = {{"SoC_version", std::string(full_name)},
                              {"Short_SoC_version", std::string(name)},
                              {"NpuArch", to_string(architecture)}};
  chip.sections["SoCInfo"] = {
      {"ai_core_cnt", to_string(sizes.cube_cores)},
      {"cube_core_cnt", to_string(sizes.cube_cores)},
      {"vector_core_cnt", to_string(sizes.vector_cores)},
      {"core_type_list", sizes.has_split_cores ? "CubeCore,VectorCore" : "AICore,VectorCore"},
      {"l2_size", bytes(sizes.l2)},
      {"memory_size", bytes(sizes.device_memory)}};
  auto& core = chip.sections["AICoreSpec"] = {{"l0_a_size", bytes(sizes.l0_ab)},
                                              {"l0_b_size", bytes(sizes.l0_ab)},
                                              {"l0_c_size", bytes(sizes.l0_c)},
                                              {"l1_size", bytes(sizes.l1)},
                                              {"ub_size", bytes(sizes.ub)},
                                              {"ubblock_size", "32"},
                                              {"cube_freq", to_string(sizes.cube_frequency)}};
  chip.sections["AICoreMemoryRates"] = {{"ddr_rate", to_string(sizes.device_memory_rate)},
                                        {"l2_rate", to_string(sizes.l2_rate)}};
  // Sources tell the generations apart by whether these exist, and by a few of their dtypes.
  auto& intrinsics = chip.sections["AICoreintrinsicDtypeMap"];
  intrinsics["Intrinsic_mmad"] = sizes.architecture == 9201 ? "s8,f162f32,f16s8,f16s4" : "s8,f162f32";
  if (sizes.fixpipe == 0) {
    intrinsics["Intrinsic_data_move_l0c2ub"] = "f16,u16,s16,f32,s32,u32";
  } else {
    core.insert({{"bt_size", bytes(sizes.bias_table)}, {"fb0_size", bytes(sizes.fixpipe)}});
    intrinsics["Intrinsic_fix_pipe_l0c2out"] = "f32,s32,f16";
    intrinsics["Intrinsic_data_move_out2l1_nd2nz"] = "u8,s8,f16,bf16,u16,s16,f32,s32,u32";
    intrinsics["Intrinsic_data_move_l12bt"] =
        has_registers ? "u8,s8,f16,bf16,u16,s16,f32,s32,u32" : "u8,s8,f16,u16,s16,f32,s32,u32";
  }
  if (sizes.has_split_cores)
    chip.sections["SoCInfo"]["cube_vector_combine"] = sizes.architecture == 9201 ? "fuse,split" : "split";
  if (has_registers) core["vector_reg_width"] = "256";
  return chip;
}

}  // namespace infercheck::host

namespace fe {

using infercheck::host::ChipSettings;

PlatFormInfos::PlatFormInfos() = default;
PlatFormInfos::PlatFormInfos(const PlatFormInfos&) = default;
PlatFormInfos& PlatFormInfos::operator=(const PlatFormInfos&) = default;
PlatFormInfos::~PlatFormInfos() = default;

const ChipSettings& PlatFormInfos::settings() const {
  return own_ ? *own_ : infercheck::host::running_settings();
}

const std::string& PlatFormInfos::text(const char* section, const char* key) const {
  static const std::string kNone;
  const auto& sections = settings().sections;
  const auto values = sections.find(std::string_view(section));
  if (values == sections.end()) return kNone;
  const auto value = values->second.find(std::string_view(key));
  return value == values->second.end() ? kNone : value->second;
}

uint64_t PlatFormInfos::number(const char* section, const char* key) const {
  return std::strtoull(text(section, key).c_str(), nullptr, 10);
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) {
  const std::string& found = text(section.c_str(), key.c_str());
  if (!found.empty()) value = found;
  return !found.empty();
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, Section& values) {
  const auto found = settings().sections.find(section);
  if (found == settings().sections.end()) return false;
  values = {found->second.begin(), found->second.end()};
  return true;
}

bool PlatFormInfos::GetPlatformResWithLock(const std::string& section, const std::string& key,
                                           std::string& value) {
  return GetPlatformRes(section, key, value);
}
bool PlatFormInfos::GetPlatformResWithLock(const std::string& section, Section& values) {
  return GetPlatformRes(section, values);
}

void PlatFormInfos::SetPlatformRes(const std::string& section, const Section& values) {
  if (!own_) own_ = std::make_shared<ChipSettings>();
  own_->sections[section] = {values.begin(), values.end()};
}
void PlatFormInfos::SetPlatformResWithLock(const std::string& section, const Section& values) {
  SetPlatformRes(section, values);
}

/// The graph engine gives a node the count of its own kind of core, and by default this one.
uint32_t PlatFormInfos::GetCoreNum() const {
  return core_count_ >= 0 ? core_count_ : own_ ? 0 : number("SoCInfo", "ai_core_cnt");
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) {
  return number("SoCInfo", type == "VectorCore" || type == "AIV" ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
  core_count_ = GetCoreNumByType(type == "MIX_AIV" || type == "MIX_VECTOR_CORE" ? "AIV" : type);
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) {
  constexpr std::array kKeys{"l0_a_size", "l0_b_size", "l0_c_size",  "l1_size",
                             "l2_size",   "ub_size",   "memory_size"};
  const bool is_shared = memory == LocalMemType::L2 || memory == LocalMemType::HBM;
  const auto index = static_cast<std::size_t>(memory);
  size = index < kKeys.size() ? number(is_shared ? "SoCInfo" : "AICoreSpec", kKeys[index]) : 0;
}

void PlatFormInfos::GetLocalMemBw(LocalMemType memory, uint64_t& rate) {
  rate = number("AICoreMemoryRates", memory == LocalMemType::L2    ? "l2_rate"
                                     : memory == LocalMemType::HBM ? "ddr_rate"
                                                                   : "");
}

PlatFormInfos::DtypeMap PlatFormInfos::GetAICoreIntrinsicDtype() {
  Section intrinsics;
  GetPlatformRes("AICoreintrinsicDtypeMap", intrinsics);
  DtypeMap dtypes;
  for (const auto& [name, list] : intrinsics) dtypes[name] = infercheck::split(list, ",");
  return dtypes;
}

}  // namespace fe

namespace platform_ascendc {
namespace {

constexpr uint32_t kMebibyte = 1 << 20;

uint32_t count_cores(const fe::PlatFormInfos& platform, const char* key) {
  const bool is_split = platform.text("SoCInfo", "core_type_list") == "CubeCore,VectorCore";
  return platform.number("SoCInfo", is_split ? key : "ai_core_cnt");
}

}  // namespace

fe::PlatFormInfos& PlatformAscendC::platform() const {
  if (platform_ == nullptr) std::abort();
  return *platform_;
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  const uint64_t architecture = platform().number("version", "NpuArch");
  return architecture == 0 ? NpuArch::DAV_RESV : static_cast<NpuArch>(architecture);
}

uint32_t PlatformAscendC::GetCoreNum() const { return platform().GetCoreNum(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return count_cores(platform(), "cube_core_cnt"); }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return count_cores(platform(), "vector_core_cnt"); }
uint32_t PlatformAscendC::GetVecRegLen() const { return platform().number("AICoreSpec", "vector_reg_width"); }

uint32_t PlatformAscendC::GetCoreNumVector() const {
  return GetSocVersion() == SocVersion::ASCEND310P ? platform().number("SoCInfo", "vector_core_cnt") : 0;
}

void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
  constexpr uint64_t kKeptBackOn910B = 256;
  platform().GetLocalMemSize(static_cast<fe::LocalMemType>(memory), size);
  if (memory == CoreMemType::FB || memory == CoreMemType::BT)
    size = platform().number("AICoreSpec", memory == CoreMemType::FB ? "fb0_size" : "bt_size");
  if ((memory == CoreMemType::UB || memory == CoreMemType::L1) && GetSocVersion() == SocVersion::ASCEND910B)
    size -= kKeptBackOn910B;
  if (memory == CoreMemType::UB) size -= reserved_;
}

void PlatformAscendC::GetCoreMemBw(CoreMemType memory, uint64_t& rate) const {
  platform().GetLocalMemBw(static_cast<fe::LocalMemType>(memory), rate);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  const NpuArch architecture = GetCurNpuArch();
  if (architecture == NpuArch::DAV_RESV) return UINT32_MAX;
  return (architecture == NpuArch::DAV_2201 || architecture == NpuArch::DAV_3510 ? 16 : 2) * kMebibyte;
}

uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const {
  return GetSocVersion() == SocVersion::ASCEND910B ? kMebibyte : UINT32_MAX;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  const uint32_t ratio = cube_cores == 0 ? 0 : vector_cores / cube_cores;
  if (ratio == 0) return slices;
  const uint32_t blocks = (slices + ratio - 1) / ratio;
  return ratio == 2 && blocks > cube_cores ? 0 : blocks;
}

}  // namespace platform_ascendc
