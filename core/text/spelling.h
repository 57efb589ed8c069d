#pragma once

#include <span>
#include <string>
#include <string_view>

namespace infercheck {

/// `; did you mean 'NAME'?` with the nearest candidate, or nothing if there are no candidates.
std::string suggest(std::string_view name, std::span<const std::string> candidates);

}  // namespace infercheck
