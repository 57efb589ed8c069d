#pragma once

#include <filesystem>

namespace infercheck {
namespace fs = std::filesystem;
}  // namespace infercheck
