#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/law_settings.h"

namespace infercheck::config {

inline constexpr std::string_view kConfigName = "infercheck.toml";

struct OperatorConfig {
  int line = 0;
  std::string family;
  int family_line = 0;
  std::vector<Allowance> allowances;
  std::vector<LawSeverity> severities;
};

/// What `infercheck.toml` says.
struct Config {
  std::vector<std::string> excludes;
  /// From the root.
  std::vector<std::string> include_paths;
  int include_paths_line = 0;
  std::vector<std::string> macros;
  std::vector<std::string> chips;
  int chips_line = 0;
  bool tiling = false;
  /// From the root.
  std::string opbase;
  std::string asc_devkit;
  int checkouts_line = 0;
  std::vector<LawSeverity> severities;
  std::map<std::string, OperatorConfig> operators;

  /// Empty settings if the file has none for it.
  const OperatorConfig& of(const std::string& op) const;
  /// The tree's, then the operator's own.
  std::vector<LawSeverity> severities_of(const std::string& op) const;
};

/// Throws Error with the file, the line and the nearest name.
Config parse_config(const std::string& file, std::string_view content);

/// Whether an operator is built and judged alike under both.
bool treats_alike(const Config& a, const Config& b, const std::string& op);

}  // namespace infercheck::config
