#pragma once

#include <string>
#include <vector>

namespace infercheck {

/// The short names that CANN gives its chips. A newer one counts once the sources name it.
inline const std::vector<std::string>& known_chips() {
  static const std::vector<std::string> kChips{
      "Ascend031",  "Ascend310",    "Ascend310B",   "Ascend310P",   "Ascend350", "Ascend610", "Ascend910",
      "Ascend910B", "Ascend910_55", "Ascend910_93", "Ascend910_95", "Ascend950", "Kirin9030", "KirinX90"};
  return kChips;
}

}  // namespace infercheck
