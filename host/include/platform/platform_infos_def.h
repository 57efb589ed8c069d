#pragma once

#include <memory>

#include "infercheck/hooks.h"
#include "platform/platform_info_def.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

/// The chip of the running case. Of its settings by name, only those under "version" are known.
class PlatFormInfos {
 public:
  using DtypeMap = std::map<std::string, std::vector<std::string>>;

  bool Init() { return true; }
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value);
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) {
    return GetPlatformRes(section, key, value);
  }
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type);
  void GetLocalMemSize(LocalMemType memory, uint64_t& size);
  bool GetPlatformRes(const std::string&, std::map<std::string, std::string>&) {
    infercheck::host::unsupported();
  }
  INFERCHECK_DECLARED(DtypeMap, GetAICoreIntrinsicDtype)
  INFERCHECK_DECLARED(DtypeMap, GetVectorCoreIntrinsicDtype)
  INFERCHECK_DECLARED(DtypeMap, GetFixPipeDtypeMap)
  INFERCHECK_DECLARED(void, GetLocalMemBw)
  INFERCHECK_DECLARED(void, SetAICoreIntrinsicDtype)
  INFERCHECK_DECLARED(void, SetVectorCoreIntrinsicDtype)
  INFERCHECK_DECLARED(void, SetFixPipeDtypeMap)
  INFERCHECK_DECLARED(void, SetPlatformRes)
  INFERCHECK_DECLARED(void, SetPlatformResWithLock)
  INFERCHECK_DECLARED(void, SetCoreNum)
  INFERCHECK_DECLARED(void, SetCoreNumByCoreType)
  INFERCHECK_DECLARED(std::string, SaveToBuffer)
  INFERCHECK_DECLARED(bool, LoadFromBuffer)
};

class OptionalInfos {
 public:
  bool Init() { return true; }
  std::string GetSocVersion();
  INFERCHECK_DECLARED(std::string, GetCoreType)
  INFERCHECK_DECLARED(std::string, GetL1FusionFlag)
  INFERCHECK_DECLARED(uint32_t, GetAICoreNum)
  INFERCHECK_DECLARED(void, SetSocVersion)
  INFERCHECK_DECLARED(void, SetCoreType)
  INFERCHECK_DECLARED(void, SetAICoreNum)
};

}  // namespace fe
