#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/law.h"

namespace infercheck::config {

/// A TOML value that knows its place. It keeps toml++, which is slow to compile, in one file. The accessors
/// throw Error, with the file and line, if the value is of another kind.
struct TomlValue {
  enum class Kind { text, integer, boolean, list, table, other };

  const std::string& text() const;
  bool flag() const;
  const std::vector<TomlValue>& list() const;
  /// A list of texts, or a single one.
  std::vector<std::string> texts() const;
  /// In the order of the file.
  const std::vector<TomlValue>& table() const;
  /// The same, refusing any other key.
  const std::vector<TomlValue>& table(const std::vector<std::string>& keys) const;
  /// Null if the table lacks the key.
  const TomlValue* find(std::string_view name) const;
  /// Reads a name that the value or its key spells.
  Law law_named(const std::string& name) const;

  Severity severity() const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string_view file;
  int line = 0;
  std::string key;
  Kind kind = Kind::other;
  /// A text, an integer's digits, or `true` or `false`.
  std::string scalar;
  std::vector<TomlValue> items;
};

/// `file` is for messages, and must outlive the result. Throws Error.
TomlValue parse_toml(std::string_view file, std::string_view content);

/// As a TOML string on one line.
std::string to_toml(const std::string& text);

/// Throws Error with the nearest name.
Law law_named(const std::string& name);

}  // namespace infercheck::config
