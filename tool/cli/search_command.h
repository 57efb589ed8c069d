#pragma once

#include "tool/cli/reports.h"
#include "tool/runner/search.h"

namespace infercheck::cli {

/// What `check` and `fuzz` share: choosing operators, the gate and the reports.
class SearchCommand : public Command {
 public:
  void declare(CommandLine& line) override;

 protected:
  int search_and_report(const std::string& command, const runner::Engine& engine);

  runner::WorkspaceOptions workspace_;

 private:
  runner::SearchOptions search_;
  Severity fail_on_ = Severity::error;
  ReportFiles reports_;
};

}  // namespace infercheck::cli
