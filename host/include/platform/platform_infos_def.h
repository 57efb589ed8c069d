#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "infercheck/hooks.h"

namespace fe {

/// Of a chip's settings, only the names under "version" are known.
class PlatFormInfos {
 public:
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value);
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) {
    return GetPlatformRes(section, key, value);
  }
  uint32_t GetCoreNum() const { infercheck::host::unsupported(); }
  uint32_t GetCoreNumByType(const std::string&) { infercheck::host::unsupported(); }
};

class OptionalInfos {
 public:
  std::string GetSocVersion();
};

}  // namespace fe
