#pragma once

#include <memory>

#include "infercheck/hooks.h"
#include "platform/platform_info_def.h"

namespace infercheck::host {
struct ChipSettings;
}  // namespace infercheck::host

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

/// A chip's settings, as text by section and key. They are those of the running case's chip, until a test
/// gives its own.
class PlatFormInfos {
 public:
  using Section = std::map<std::string, std::string>;
  using DtypeMap = std::map<std::string, std::vector<std::string>>;

  PlatFormInfos();
  PlatFormInfos(const PlatFormInfos& other);
  PlatFormInfos& operator=(const PlatFormInfos& other);
  ~PlatFormInfos();

  bool Init() { return true; }
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value);
  bool GetPlatformRes(const std::string& section, Section& values);
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value);
  bool GetPlatformResWithLock(const std::string& section, Section& values);
  void SetPlatformRes(const std::string& section, const Section& values);
  void SetPlatformResWithLock(const std::string& section, const Section& values);

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type);
  void SetCoreNum(uint32_t count) { core_count_ = count; }
  void SetCoreNumByCoreType(const std::string& type);
  void GetLocalMemSize(LocalMemType memory, uint64_t& size);
  void GetLocalMemBw(LocalMemType memory, uint64_t& rate);
  DtypeMap GetAICoreIntrinsicDtype();

  /// Ours. 0 if there is no such setting.
  uint64_t number(const char* section, const char* key) const;
  /// Ours. Empty if there is none.
  const std::string& text(const char* section, const char* key) const;

  INFERCHECK_DECLARED(DtypeMap, GetVectorCoreIntrinsicDtype)
  INFERCHECK_DECLARED(DtypeMap, GetFixPipeDtypeMap)
  INFERCHECK_DECLARED(void, SetAICoreIntrinsicDtype)
  INFERCHECK_DECLARED(void, SetVectorCoreIntrinsicDtype)
  INFERCHECK_DECLARED(void, SetFixPipeDtypeMap)
  INFERCHECK_DECLARED(std::string, SaveToBuffer)
  INFERCHECK_DECLARED(bool, LoadFromBuffer)

 private:
  const infercheck::host::ChipSettings& settings() const;

  /// A test's.
  std::shared_ptr<infercheck::host::ChipSettings> own_;
  int64_t core_count_ = -1;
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
