#pragma once

#include "graph/ascend_string.h"
#include "platform/platform_info.h"
#include "platform/soc_spec.h"

// The aclnn library's view of the chip, which older trees use in host code.
namespace op {

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND910_95,
  ASCEND950 = ASCEND910_95,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
  ASCEND310C,
  ASCEND610LITE,
  KIRINX90,
  KIRIN9030,
  ASCEND350,
  RESERVED_VERSION = 99999
};

class PlatformInfo {
 public:
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCubeCoreNum() const;
  uint32_t GetVectorCoreNum() const;
  int64_t GetBlockSize() const { return 32; }
  int32_t GetDeviceId() const { return 0; }
  bool Valid() const { return true; }
  INFERCHECK_DECLARED(std::string, GetSocLongVersion)
  INFERCHECK_DECLARED(bool, CheckSupport)
  INFERCHECK_DECLARED(bool, GetFftsPlusMode)
  INFERCHECK_DECLARED(fe::PlatFormInfos*, GetPlatformInfos)
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op
