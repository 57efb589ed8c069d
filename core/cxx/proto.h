#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/signature.h"

namespace infercheck {

/// One `REG_OP(X) ... OP_END_FACTORY_REG(X)` chain. It is read as text, since real ones are not all valid
/// C++.
struct ProtoText {
  std::string op;
  int line = 0;
  /// Without comments.
  std::string text;
};

/// The declarations in a C++ file, apart from those in comments.
std::vector<ProtoText> find_protos(std::string_view source);

/// Throws Error, naming the clause that cannot be read.
Signature parse_proto(std::string_view text);

}  // namespace infercheck
