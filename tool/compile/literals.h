#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Values that an operator is likely to compare its inputs with.
namespace infercheck::compile {

struct Literals {
  /// Short, and word-like or compared with something; none from directives, log calls or messages.
  std::vector<std::string> strings;
  std::vector<std::int64_t> integers;
};

/// In order of appearance, with repeats.
Literals find_literals(std::string_view source);

/// The quoted words in the comments between the declaration before an operator's REG_OP and its own.
std::vector<std::string> documented_words(std::string_view source, std::string_view op);

}  // namespace infercheck::compile
