#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/compile/builder.h"

// Says why a build failed, and whose fault it is.
namespace infercheck::compile {

/// The compiler runs in the root and reaches it by this name, so that no product depends on where a tree
/// lies.
inline constexpr std::string_view kRootAlias = "/proc/self/cwd/";

/// The real path of a file as the compiler names it.
std::string without_alias(std::string_view path, const std::string& root);

/// `stand_ins` are the CANN headers that the source got empty files for.
BuildFailure diagnose_compile(std::string_view errors, const std::string& source, const std::string& root,
                              const std::vector<std::string>& stand_ins);

BuildFailure diagnose_undefined(const std::string& symbol, const std::string& source);

BuildFailure diagnose_link(std::string_view errors);

}  // namespace infercheck::compile
