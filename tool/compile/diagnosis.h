#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/compile/builder.h"
#include "tool/compile/sources.h"

// Says why a build failed, and whose fault it is.
namespace infercheck::compile {

/// The compiler runs in the root and reaches it by this name, so that no product depends on where a tree
/// lies.
inline constexpr std::string_view kRootAlias = "/proc/self/cwd/";

/// The real path of a file as the compiler names it.
std::string without_alias(std::string_view path, const std::string& root);

/// The compiler's first error.
struct Diagnostic {
  /// Its first place in the user's code; the source if it has none.
  std::string file;
  int line = 0;
  int column = 0;
  std::string message;
  /// What follows the message: the line with its caret, and the notes.
  std::string notes;
  /// The name that was looked up in vain, if that is the error.
  std::string lacking_name;
  /// The header that was not found, if that is the error.
  std::string lacking_header;
};

Diagnostic parse_diagnostic(std::string_view errors, const std::string& source, const std::string& root);

/// Whether CANN has the name that the compiler misses, and our host lacks it.
bool is_host_gap(const Diagnostic& error, const Unit& unit);

BuildFailure diagnose_compile(const Diagnostic& error, const Unit& unit, tree::FileIndex& index);

BuildFailure diagnose_undefined(const std::string& symbol, const std::string& source,
                                const tree::FileIndex& index);

BuildFailure diagnose_link(std::string_view errors);

/// For a message about something that the tree lacks: advice to give `--root`, unless the root is certain.
std::string root_advice(const tree::FileIndex& index);

}  // namespace infercheck::compile
