#include "tool/config/config.h"

#include <algorithm>
#include <ranges>

#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/config/toml.h"

namespace infercheck::config {
namespace {

bool is_name(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_name_character); }

OperatorConfig read_operator(const TomlValue& table) {
  OperatorConfig op{.line = table.line};
  table.table({"family", "allow"});
  if (const TomlValue* family = table.find("family")) {
    op.family = family->text();
    op.family_line = family->line;
  }
  const TomlValue* allow = table.find("allow");
  if (allow == nullptr) return op;
  if (allow->kind != TomlValue::Kind::table)
    allow->fail("write each allowance as allow.LAW = \"the reason\"");
  for (const TomlValue& item : allow->table()) {
    const Law law = item.law_named(item.key);
    if (law == Law::allowance) item.fail("remove an allowance that matches nothing, rather than allow it");
    if (item.kind != TomlValue::Kind::text || item.text().find_first_not_of(" \t\r\n") == std::string::npos)
      item.fail("the allowance of " + cite(item.key) + " needs a reason, in quotes");
    op.allowances[law] = {item.text(), item.line};
  }
  return op;
}

}  // namespace

const OperatorConfig& Config::of(const std::string& op) const {
  static const OperatorConfig kNone;
  const auto found = operators.find(op);
  return found == operators.end() ? kNone : found->second;
}

Config parse_config(const std::string& file, std::string_view content) {
  const TomlValue document = parse_toml(file, content);
  Config config;
  for (const TomlValue& item :
       document.table({"excludes", "include_paths", "macros", "chips", "operators"})) {
    if (item.key == "excludes") {
      config.excludes = item.texts();
    } else if (item.key == "include_paths") {
      config.include_paths = item.texts();
      config.include_paths_line = item.line;
    } else if (item.key == "macros") {
      for (const std::string& macro : config.macros = item.texts()) {
        if (!is_name(macro.substr(0, macro.find_first_of("=("))))
          item.fail(cite(macro) + " is no macro: write NAME or NAME=VALUE");
      }
    } else if (item.key == "chips") {
      for (const std::string& chip : config.chips = item.texts()) {
        if (!is_name(chip)) item.fail(cite(chip) + " is no chip's name, such as Ascend910B");
      }
    } else {
      for (const TomlValue& op : item.table()) config.operators[op.key] = read_operator(op);
    }
  }
  return config;
}

bool treats_alike(const Config& a, const Config& b, const std::string& op) {
  const OperatorConfig& left = a.of(op);
  const OperatorConfig& right = b.of(op);
  return a.excludes == b.excludes && a.include_paths == b.include_paths && a.macros == b.macros &&
         a.chips == b.chips && left.family == right.family &&
         std::ranges::equal(std::views::keys(left.allowances), std::views::keys(right.allowances));
}

}  // namespace infercheck::config
