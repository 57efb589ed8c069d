#pragma once

#include <map>
#include <string>

namespace infercheck::compile {

/// A Clang header map sends each spelling to one file. Unlike an include folder, it brings no other header
/// into reach. The layout is in clang/Lex/HeaderMapTypes.h.
std::string header_map(const std::map<std::string, std::string>& files);

}  // namespace infercheck::compile
