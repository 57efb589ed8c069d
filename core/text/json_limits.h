#pragma once

#include <string_view>

namespace infercheck {

/// Throws Error for JSON so deep that reading it would overflow the stack, or with an object so wide that it
/// would take minutes. It does not judge the syntax.
void require_modest_json(std::string_view json);

}  // namespace infercheck
