#pragma once

#include <string>
#include <vector>

#include "core/law.h"

namespace infercheck::properties {

struct SuiteOptions {
  /// Files with the operators' REG_OP declarations.
  std::vector<std::string> proto_files;
  /// For the replay line: where the sources are.
  std::string source_dir;
  Severity fail_on = Severity::error;
};

/// Registers GoogleTest tests for every operator that is linked into this program: `OP.LAW` for each law that
/// applies, as a RapidCheck property, and `OP.search` for the small shapes and the model's constraints. Every
/// property of the program then gets seed 1 and 2,000 cases, unless RC_PARAMS says otherwise.
void register_law_tests(const SuiteOptions& options);

}  // namespace infercheck::properties
