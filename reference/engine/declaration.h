#pragma once

#include <string_view>
#include <vector>

#include "reference/family.h"
#include "reference/model.h"

// Readers of the text in a Family. Each throws Error, quoting the text that it cannot read.
namespace infercheck::reference {

/// The name that a signature begins with.
inline std::string_view declared_name(std::string_view text) { return text.substr(0, text.find('(')); }

/// One line of Family::operators.
struct Declaration {
  Signature signature;
  Roles roles;
};

Declaration parse_declaration(std::string_view text);
inline Signature parse_signature(std::string_view text) { return parse_declaration(text).signature; }
Identity parse_identity(std::string_view text, const Signature& signature);
Case parse_example(std::string_view text, const Declaration& declaration);

/// The trimmed, non-empty parts between separators that lie outside brackets and quotes.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator);

}  // namespace infercheck::reference
