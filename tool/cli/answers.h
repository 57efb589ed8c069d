#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/finding.h"
#include "core/text/case_file.h"
#include "tool/cli/command_line.h"
#include "tool/runner/stored_cases.h"

// Answers to stored cases, from an operator or from its model, in one form.
namespace infercheck::cli {

struct Answer {
  CaseLine line;
  /// What `infer` prints.
  std::string text;
  /// The expectation that it misses, or the law that it breaks.
  std::optional<Finding> fault;
  bool dtype_unchecked = false;
};

struct Answers {
  std::vector<Answer> answers;
  /// Why some cases have none.
  std::vector<std::string> errors;
};

/// With `judge`, a case that has no expectation is held to the laws.
Answers ask_operators(runner::Workspace& workspace, const runner::StoredCases& cases, bool judge,
                      unsigned jobs);

Answers ask_models(const std::vector<CaseLine>& lines);

}  // namespace infercheck::cli
