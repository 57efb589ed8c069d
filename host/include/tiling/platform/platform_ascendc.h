#pragma once

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND910_93,
  ASCEND310,
  KIRINX90,
  KIRIN9030,
  MC62CM12A,
  ASCEND350,
  ASCEND610LITE,
  RESERVED_VERSION = 99999,
};

/// Names the chip of the running case. Its sizes are for tiling, which never runs.
class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos*) {}

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

  uint32_t GetCoreNum() const { infercheck::host::unsupported(); }
  uint32_t GetCoreNumAic() const { infercheck::host::unsupported(); }
  uint32_t GetCoreNumAiv() const { infercheck::host::unsupported(); }
  uint32_t GetCoreNumVector() const { infercheck::host::unsupported(); }
  uint32_t GetLibApiWorkSpaceSize() const { infercheck::host::unsupported(); }
  uint32_t CalcTschBlockDim(uint32_t, uint32_t, uint32_t) const { infercheck::host::unsupported(); }
  void GetCoreMemSize(CoreMemType, uint64_t&) const { infercheck::host::unsupported(); }
  void GetCoreMemBw(CoreMemType, uint64_t&) const { infercheck::host::unsupported(); }
};

class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* = nullptr);
};

}  // namespace platform_ascendc
