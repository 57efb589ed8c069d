#pragma once

#include <csignal>
#include <mutex>

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

#define ASCENDC_ASSERT(condition, action) \
  do {                                    \
    if (!(condition)) {                   \
      action;                             \
      raise(SIGABRT);                     \
    }                                     \
  } while (false)

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, AS31XM1, ASCEND031, ASCEND035, ASCEND310,
  ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403,
  KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, RESERVED_VERSION = 99999,
  // Older spellings.
  ASCEND910_95 = ASCEND950, ASCEND610LITE = ASCEND610Lite, MC62CM12A = MC62
};
// clang-format on

/// As in CANN, a query of one that was made from a null pointer aborts.
class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const;
  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const;
  void GetCoreMemBw(CoreMemType memory, uint64_t& rate) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }
  uint32_t GetVecRegLen() const;
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

 private:
  fe::PlatFormInfos& platform() const;

  fe::PlatFormInfos* platform_;
  uint32_t reserved_ = 0;
};

/// Gives the chip of the running case.
class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* = nullptr);
};

}  // namespace platform_ascendc
