#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// The short names that CANN gives its chips. A newer one counts once the sources name it.
inline const std::vector<std::string>& known_chips() {
  static const std::vector<std::string> kChips{"Ascend031",    "Ascend310",    "Ascend310B",   "Ascend310P",
                                               "Ascend350",    "Ascend610",    "Ascend910",    "Ascend910B",
                                               "Ascend910_55", "Ascend910_93", "Ascend910_95", "Ascend950",
                                               "Ascend960DT",  "Kirin9030",    "KirinX90"};
  return kChips;
}

/// What tiling plans with. The numbers are those of the family's largest member, and memories are in KiB.
struct ChipSizes {
  std::string_view chip;
  std::uint32_t architecture;
  std::uint32_t cube_cores, vector_cores;
  /// Otherwise one core has both units, and tiling is told the first count for each.
  bool has_split_cores;
  std::uint64_t l0_ab, l0_c, l1, l2, ub, bias_table, fixpipe, device_memory;
  /// In MHz, and in bytes for each cycle.
  std::uint32_t cube_frequency, device_memory_rate, l2_rate;
};

inline constexpr auto kChipSizes = std::to_array<ChipSizes>({
    {"Ascend910B", 2201, 24, 48, true, 64, 128, 512, 192 << 10, 192, 1, 2, 64 << 20, 1850, 32, 110},
    {"Ascend950", 3510, 36, 72, true, 64, 256, 512, 128 << 10, 248, 4, 4, 128 << 20, 1650, 31, 100},
    {"Ascend910_93", 2201, 24, 48, true, 64, 128, 512, 192 << 10, 192, 1, 2, 64 << 20, 1850, 32, 110},
    {"Ascend910_95", 3510, 36, 72, true, 64, 256, 512, 128 << 10, 248, 4, 4, 128 << 20, 1650, 31, 100},
    {"Ascend350", 3510, 16, 32, true, 64, 256, 512, 64 << 10, 248, 4, 4, 64 << 20, 1650, 31, 100},
    {"Ascend960DT", 9201, 68, 68, true, 64, 256, 512, 128 << 10, 376, 4, 4, 124 << 20, 2000, 42, 128},
    {"Ascend310P", 2002, 10, 8, false, 64, 256, 1024, 16 << 10, 256, 0, 0, 23'437'500, 1060, 17, 114},
    {"Ascend310B", 3002, 1, 1, false, 64, 128, 1024, 4 << 10, 248, 1, 2, 32 << 20, 1224, 17, 256},
    {"Ascend910", 1001, 32, 0, false, 64, 256, 1024, 32 << 10, 256, 0, 0, 0, 1000, 32, 110},
    {"KirinX90", 3003, 1, 1, false, 64, 128, 1024, 0, 128, 1, 2, 0, 0, 0, 0},
    {"Kirin9030", 3113, 1, 1, false, 32, 64, 512, 0, 128, 1, 2, 0, 0, 0, 0},
});

/// Null for a chip whose sizes are not public.
constexpr const ChipSizes* find_sizes(std::string_view chip) {
  const auto found = std::ranges::find(kChipSizes, chip, &ChipSizes::chip);
  return found == kChipSizes.end() ? nullptr : &*found;
}

}  // namespace infercheck
