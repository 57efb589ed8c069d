#include "tool/config/config.h"

#include <algorithm>

#include "core/list.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/config/toml.h"

namespace infercheck::config {
namespace {

bool is_name(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_name_character); }

std::vector<LawSeverity> read_severities(const TomlValue& table) {
  if (table.kind != TomlValue::Kind::table) table.fail("write each severity as severity.LAW = \"warning\"");
  std::vector<LawSeverity> severities;
  for (const TomlValue& item : table.table())
    severities.push_back({item.law_named(item.key), item.severity()});
  return severities;
}

Allowance read_allowance(Law law, const std::string& detail, const TomlValue& reason) {
  if (reason.kind != TomlValue::Kind::text || reason.text().find_first_not_of(" \t\r\n") == std::string::npos)
    reason.fail("the allowance of " + cite(reason.key) + " needs a reason, in quotes");
  return {law, detail, reason.text(), reason.line};
}

OperatorConfig read_operator(const TomlValue& table) {
  OperatorConfig op{.line = table.line};
  table.table({"family", "allow", "severity"});
  if (const TomlValue* severity = table.find("severity")) op.severities = read_severities(*severity);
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
    if (item.kind != TomlValue::Kind::table || item.items.empty())
      op.allowances.push_back(read_allowance(law, "", item));
    for (const TomlValue& part : item.items) {
      if (part.key.empty()) part.fail("the detail of an allowance is empty");
      op.allowances.push_back(read_allowance(law, part.key, part));
    }
  }
  return op;
}

}  // namespace

const OperatorConfig& Config::of(const std::string& op) const {
  static const OperatorConfig kNone;
  const auto found = operators.find(op);
  return found == operators.end() ? kNone : found->second;
}

std::vector<LawSeverity> Config::severities_of(const std::string& op) const {
  std::vector<LawSeverity> all = severities;
  append(all, of(op).severities);
  return all;
}

Config parse_config(const std::string& file, std::string_view content) {
  const TomlValue document = parse_toml(file, content);
  Config config;
  for (const TomlValue& item : document.table({"excludes", "include_paths", "macros", "chips", "tiling",
                                               "opbase", "asc_devkit", "severity", "operators"})) {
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
    } else if (item.key == "tiling") {
      config.tiling = item.flag();
    } else if (item.key == "opbase" || item.key == "asc_devkit") {
      (item.key == "opbase" ? config.opbase : config.asc_devkit) = item.text();
      config.checkouts_line = item.line;
    } else if (item.key == "severity") {
      config.severities = read_severities(item);
    } else if (item.key == "chips") {
      config.chips_line = item.line;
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
         a.chips == b.chips && a.tiling == b.tiling && a.opbase == b.opbase && a.asc_devkit == b.asc_devkit &&
         left.family == right.family && a.severities_of(op) == b.severities_of(op) &&
         std::ranges::equal(left.allowances, right.allowances, [](const Allowance& x, const Allowance& y) {
           return x.law == y.law && x.detail == y.detail;
         });
}

}  // namespace infercheck::config
