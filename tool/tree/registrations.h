#pragma once

#include "tool/tree/parts.h"

// What can be told of a source's registrations from its text. `code` has no comments and no literals.
namespace infercheck::tree {

/// Those written with CANN's macros, or with the source's own on top of them.
std::vector<Part> read_registrations(const std::string& file, std::string_view code);

/// Why the text may not tell all.
struct Doubt {
  /// A statement is sure to lead to a registration. The name is a guess at its operator.
  std::optional<Part> hidden;
  /// Anything else that runs when the library loads, and might.
  bool is_open = false;
};

/// `headers` is the code of its headers, unless none of them mentions registration.
Doubt find_doubt(const std::string& file, std::string_view code,
                 const std::vector<std::string_view>& headers);

/// The infer functions that the source defines and never names again.
std::vector<Part> find_unused_functions(const std::string& file, std::string_view code);

}  // namespace infercheck::tree
