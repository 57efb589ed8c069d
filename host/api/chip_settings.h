#pragma once

#include <map>
#include <string>

#include "core/chip.h"

namespace infercheck::host {

/// What CANN reads from a chip's configuration file: text by section and key.
struct ChipSettings {
  std::map<std::string, std::map<std::string, std::string, std::less<>>, std::less<>> sections;
};

ChipSettings describe_chip(std::string_view name, std::string_view full_name, std::uint32_t architecture,
                           const ChipSizes& sizes);

/// Those of the running case's chip.
const ChipSettings& running_settings();

}  // namespace infercheck::host
