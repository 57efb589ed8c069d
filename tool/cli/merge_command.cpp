#include <set>

#include "core/folding.h"
#include "tool/cli/last_run.h"
#include "tool/cli/search_command.h"
#include "tool/cli/shared_options.h"
#include "tool/gate/baseline_file.h"

namespace infercheck::cli {
namespace {

/// The shards have replayed the entries, so their reports say which are fixed.
gate::Amendment amendment_from(const RunResult& run, const gate::Baseline& baseline) {
  std::set<std::pair<std::string, std::string>> listed;
  for (const Finding& entry : baseline) listed.emplace(entry.source, entry.op);
  gate::Amendment amendment;
  for (const Finding& finding : run.findings) {
    const Finding entry = gate::entry_for(finding);
    if (finding.status == FindingStatus::fixed) amendment.drop(entry);
    // An operator that has moved needs its known findings under its new source, beside the new ones.
    if (finding.status == FindingStatus::known && !listed.contains({entry.source, entry.op}))
      amendment.add(finding);
  }
  return amendment;
}

class Merge : public GateCommand {
  void declare(CommandLine& line) override {
    line.paths("REPORT", "", "The --json report of every shard", files_);
    line.require("REPORT");
    declare_cache(line, workspace_.build.cache_dir);
    declare_gate(line);
  }

  int run() override {
    if (!gating_.baseline.empty() && !gating_.update_baseline) {
      throw Error(
          "give --baseline to each shard, which can replay its witnesses; merge takes it only with "
          "--update-baseline");
    }
    std::vector<gate::ShardReport> reports;
    reports.reserve(files_.size());
    for (const fs::path& file : files_) {
      reports.push_back({file, read_report(file)});
      unfold_findings(reports.back().run.findings);
    }
    prepare(files_);
    gate::GatedRun merged{gate::merge_shards(std::move(reports))};
    if (gating_.update_baseline) {
      const gate::Baseline baseline = gate::read_baseline(gating_.baseline, true);
      gate::update_baseline(gating_.baseline, amendment_from(merged.result, baseline), merged);
    }
    return conclude(std::move(merged));
  }

  std::vector<fs::path> files_;
};

const CommandEntry<Merge> kMerge({25, "merge", "Join the reports of a sharded run, and give its verdict",
                                  "check . --shard 1/2 --json 1.json\ncheck . --shard 2/2 --json 2.json\n"
                                  "merge 1.json 2.json --html report.html"});

}  // namespace
}  // namespace infercheck::cli
