#include "tool/cli/search_command.h"

#include <algorithm>

#include "core/folding.h"
#include "tool/cli/console.h"
#include "tool/cli/last_run.h"
#include "tool/cli/shared_options.h"
#include "tool/config/toml.h"
#include "tool/report/verdict.h"
#include "tool/system/process.h"

namespace infercheck::cli {

void GateCommand::declare_gate(CommandLine& line) {
  declare_fail_on(line, fail_on_);
  line.path("--baseline", "FILE", "The findings that are known, and pass", gating_.baseline);
  line.flag("--update-baseline", "Add new findings to the baseline, and drop the fixed",
            gating_.update_baseline);
  reports_.declare(line);
}

void GateCommand::prepare(std::vector<fs::path> inputs) {
  if (gating_.update_baseline) {
    if (gating_.baseline.empty()) throw Error("--update-baseline needs --baseline FILE");
    report::require_writable(gating_.baseline);
  }
  inputs.insert(inputs.end(), {gating_.baseline, gating_.changed_files});
  reports_.prepare(inputs);
}

int GateCommand::conclude(gate::GatedRun run) {
  RunResult& result = run.result;
  fold_findings(result.findings);
  const report::TerminalStyle style = terminal_style(workspace_);
  // The files come before the terminal, whose reader may have gone.
  std::vector<std::string> notes = run.notes;
  std::vector<std::string> errors = result.problems;
  try {
    keep_last_run(workspace_.build.cache_dir, {result, style.replay_options});
  } catch (const Error& error) {
    notes.push_back(std::string("explain and save will not find this run: ") + error.what());
  }
  reports_.write(result, style, fail_on_, errors);
  print(report::render_run(result, style, reports_.conformance(result)));
  print_notes(notes);
  print_errors(errors);
  if (!errors.empty()) return kNotDone;
  const auto gates = [&](const Finding& finding) { return report::fails_run(finding, fail_on_); };
  return std::ranges::any_of(result.findings, gates) ? kFailed : kPassed;
}

void SearchCommand::declare(CommandLine& line) {
  declare_tree(line, workspace_);
  line.text("--changed-since", "REV",
            "Check the operators changed since the merge base with this revision, and compare them with it",
            gating_.changed_since);
  line.path("--changed-files", "FILE", "Only operators that the listed files affect (-: standard input)",
            gating_.changed_files);
  line.forbid_together("--changed-since", "--changed-files");
  line.text("--shard", "I/N", "Only the I-th of N shares of the operators; see `merge`", shard_);
  line.texts("--law", "NAME", "Report only these laws, and operators that go unchecked", laws_);
  declare_no_tests(line, workspace_);
  declare_tiling(line, workspace_);
  declare_jobs(line, search_.jobs);
  declare_seed(line, search_.seed);
  line.flag("--coverage", "List the source lines that never ran", search_.coverage);
  declare_gate(line);
}

int SearchCommand::search_and_report(const std::string& command, const runner::Searcher& searcher) {
  for (const std::string& name : laws_) gating_.laws.insert(config::law_named(name));
  if (!shard_.empty()) gating_.shard = gate::parse_shard(shard_);
  prepare();
  Workspace workspace(workspace_);
  system::stop_gently_on_signal();
  gate::GatedRun run =
      with_progress(command, search_, [&] { return gate::run_gated(workspace, gating_, search_, searcher); });
  run.result.command = command;
  run.result.seconds = seconds_since_start();
  return conclude(std::move(run));
}

}  // namespace infercheck::cli
