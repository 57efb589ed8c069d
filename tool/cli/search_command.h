#pragma once

#include "tool/cli/reports.h"
#include "tool/gate/gated_run.h"

namespace infercheck::cli {

/// What `check`, `fuzz` and `merge` share: the baseline, the reports and the exit status.
class GateCommand : public Command {
 protected:
  void declare_gate(CommandLine& line);
  /// Refuses what cannot work, before any time is spent. `inputs` are further files that the command reads.
  void prepare(std::vector<fs::path> inputs = {});
  /// Folds the findings, reports the run and keeps it for `explain`. Returns the exit status.
  int conclude(gate::GatedRun run);

  WorkspaceOptions workspace_;
  gate::GateOptions gating_;

 private:
  Severity fail_on_ = Severity::error;
  ReportFiles reports_;
};

/// What `check` and `fuzz` share besides: choosing operators and searching them.
class SearchCommand : public GateCommand {
 public:
  void declare(CommandLine& line) override;

 protected:
  int search_and_report(const std::string& command, const runner::Searcher& searcher);

 private:
  runner::SearchOptions search_;
  std::vector<std::string> laws_;
  std::string shard_;
};

}  // namespace infercheck::cli
