#pragma once

#include <string>
#include <string_view>

namespace infercheck::compile {

/// The source with the bodies of its tiling functions emptied and every line in its place; empty if it has
/// none. Tiling never runs, and needs far more of the toolkit than inference does.
std::string without_tiling_bodies(std::string_view source);

}  // namespace infercheck::compile
