#include <gtest/gtest.h>

#include <map>
#include <set>

#include "../system/scratch_folder.h"
#include "tool/runner/causes.h"
#include "tool/runner/operator_search.h"

namespace infercheck::runner {
namespace {

TEST(MoreSeeds, GoToFaultyOperatorsWhileTheyFindMore) {
  const ScratchFolder scratch;
  scratch.write("a.cpp",
                "IMPL_OP_INFERSHAPE(Clean).InferShape(F);\nIMPL_OP_INFERSHAPE(Faulty).InferShape(F);\n");
  Workspace workspace({.search = {.paths = {scratch.path()}}});
  std::map<std::string, std::set<std::uint64_t>> seeds;
  // Faulty's third seed finds its second and last fault.
  const Searcher engine = [&](Workspace&, const std::vector<Assignment>& assignments, const SearchOptions&) {
    std::vector<WorkerRun> runs;
    for (const auto& [op, job] : assignments) {
      seeds[op->name].insert(job.seed);
      WorkerRun& run = runs.emplace_back();
      const int line = seeds[op->name].size() == 3 ? 2 : 1;
      if (op->name == "Faulty")
        run.findings.push_back(
            {.finding = {.id = std::to_string(line), .cause = {Law::sound}, .line = line}});
    }
    return runs;
  };
  const std::vector<WorkerRun> runs =
      with_more_seeds(engine)(workspace, {{workspace.selected()[0]}, {workspace.selected()[1]}}, {});
  EXPECT_EQ(merge_findings(runs[1].findings).size(), 2U);
  EXPECT_EQ(seeds["Clean"].size(), 1U);
  EXPECT_EQ(seeds["Faulty"].size(), 10U);
}

}  // namespace
}  // namespace infercheck::runner
