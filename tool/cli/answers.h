#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.h"
#include "core/text/case_file.h"
#include "reference/model.h"
#include "tool/cli/command_line.h"
#include "tool/workspace/stored_cases.h"

// Answers to stored cases, from an operator or from its model, in one form.
namespace infercheck::cli {

struct Answer {
  CaseLine line;
  /// What `infer` prints.
  std::string text;
  /// The expectation that it misses, or the law that it breaks.
  std::optional<Finding> fault;
  bool dtype_unchecked = false;
  bool crashed = false;
  /// A model has nothing to compare it with: it leaves the answer open, or the case expects none.
  bool unchecked = false;
  bool has_expectation = false;
};

/// Counts answers, and keeps only the gravest faults and the first errors, so that a million cost no memory.
struct Answers {
  static constexpr std::size_t kMostKept = 100;

  void add(Answer answer);
  void add_error(std::string error);
  /// Those of later lines.
  void add_all(Answers more);

  std::size_t count = 0;
  std::size_t unchecked = 0;
  std::size_t shape_only = 0;
  std::size_t warnings = 0;
  std::size_t failures = 0;
  /// For `infer`: the earliest, whatever they are.
  std::vector<Answer> earliest;
  /// Errors and warnings, gravest first and then by line.
  std::vector<Answer> faulty;
  /// Why some cases have no answer.
  std::vector<std::string> errors;
  std::size_t error_count = 0;
};

/// `task` is `infer`, `replay` or `consult`.
Answers ask_operators(Workspace& workspace, const StoredCases& cases, protocol::Task task, unsigned jobs);

/// Ours, with no tree.
class Models {
 public:
  void ask(const CaseLine& line, Answers& answers);

 private:
  const std::vector<std::string> names_ = reference::modelled_operators();
  std::map<std::string, std::unique_ptr<reference::Model>, std::less<>> models_;
};

}  // namespace infercheck::cli
