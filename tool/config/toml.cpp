#include "tool/config/toml.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <tuple>

#include "core/error.h"
#include "core/text/case_file.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"

namespace infercheck::config {
namespace {

TomlValue convert(std::string_view file, std::string_view key, const toml::node& node) {
  using Kind = TomlValue::Kind;
  TomlValue value{file, static_cast<int>(node.source().begin.line), std::string(key)};
  if (const auto* text = node.as_string()) {
    value.kind = Kind::text;
    value.scalar = text->get();
  } else if (const auto* integer = node.as_integer()) {
    value.kind = Kind::integer;
    value.scalar = std::to_string(integer->get());
  } else if (const auto* boolean = node.as_boolean()) {
    value.kind = Kind::boolean;
    value.scalar = boolean->get() ? "true" : "false";
  } else if (const auto* list = node.as_array()) {
    value.kind = Kind::list;
    for (const toml::node& item : *list) value.items.push_back(convert(file, key, item));
  } else if (const auto* table = node.as_table()) {
    value.kind = Kind::table;
    for (const auto& [name, item] : *table) value.items.push_back(convert(file, name.str(), item));
    std::sort(value.items.begin(), value.items.end(), [](const TomlValue& a, const TomlValue& b) {
      return std::tie(a.line, a.key) < std::tie(b.line, b.key);
    });
  }
  return value;
}

/// A conflict is named before any fault that it causes further up.
void refuse_conflicts(std::string_view file, std::string_view content) {
  for (const CaseLine& line : split_case_file("", content)) {
    for (const char* marker : {"<<<<<<<", "|||||||", "=======", ">>>>>>>"}) {
      if (line.text.starts_with(marker))
        TomlValue{file, line.line}.fail("a merge conflict is not resolved here");
    }
  }
}

/// toml++ limits the nesting of values but not of dotted keys, and would overflow the stack. Commas part the
/// dots of a case's numbers.
void refuse_deep_keys(std::string_view file, std::string_view content) {
  constexpr int kMostDots = 256;
  int line = 1;
  int dots = 0;
  for (const char c : content) {
    line += c == '\n' ? 1 : 0;
    dots = c == '\n' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kMostDots) TomlValue{file, line}.fail("too many dots; a key may have 256");
  }
}

}  // namespace

void TomlValue::fail(const std::string& cause) const {
  throw Error(std::string(file) + ":" + std::to_string(std::max(line, 1)) + ": " + cause);
}

const std::string& TomlValue::text() const {
  if (kind != Kind::text) fail(cite(key) + " must be text in quotes");
  return scalar;
}

bool TomlValue::flag() const {
  if (kind != Kind::boolean) fail(cite(key) + " must be true or false");
  return scalar == "true";
}

const std::vector<TomlValue>& TomlValue::list() const {
  if (kind != Kind::list) fail(cite(key) + " must be a list");
  return items;
}

std::vector<std::string> TomlValue::texts() const {
  if (kind == Kind::text) return {scalar};
  std::vector<std::string> result;
  for (const TomlValue& item : list()) result.push_back(item.text());
  return result;
}

const std::vector<TomlValue>& TomlValue::table() const {
  if (kind != Kind::table) fail(cite(key) + " must be a table");
  return items;
}

const std::vector<TomlValue>& TomlValue::table(const std::vector<std::string>& keys) const {
  for (const TomlValue& item : table()) {
    if (std::find(keys.begin(), keys.end(), item.key) == keys.end())
      item.fail("unknown key " + cite(item.key) + (key.empty() ? "" : " in " + cite(key)) +
                suggest(item.key, keys));
  }
  return items;
}

const TomlValue* TomlValue::find(std::string_view name) const {
  for (const TomlValue& item : table()) {
    if (item.key == name) return &item;
  }
  return nullptr;
}

Law TomlValue::law_named(const std::string& name) const {
  try {
    return config::law_named(name);
  } catch (const Error& error) {
    fail(error.what());
  }
}

Severity TomlValue::severity() const {
  const auto* name = std::ranges::find(kSeverityNames, text());
  if (name == kSeverityNames.end()) fail("the severity is error, warning or note, not " + cite(text()));
  return static_cast<Severity>(name - kSeverityNames.begin());
}

TomlValue parse_toml(std::string_view file, std::string_view content) {
  refuse_deep_keys(file, content);
  try {
    return convert(file, "", toml::parse(content));
  } catch (const toml::parse_error& error) {
    refuse_conflicts(file, content);
    TomlValue{file, static_cast<int>(error.source().begin.line)}.fail(std::string(error.description()));
  }
}

std::string to_toml(const std::string& text) {
  // toml++ would write a raw line break between single quotes.
  const auto flags =
      toml::format_flags::allow_unicode_strings |
      (escape_controls(text) == text ? toml::format_flags::allow_literal_strings : toml::format_flags::none);
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), flags);
  return out.str();
}

Law law_named(const std::string& name) {
  if (const std::optional<Law> law = parse_law(name)) return *law;
  std::vector<std::string> names;
  names.reserve(kLaws.size());
  for (const LawInfo& law : kLaws) names.emplace_back(law.name);
  throw Error("unknown law " + cite(name) + suggest(name, names));
}

}  // namespace infercheck::config
