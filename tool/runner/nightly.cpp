#include "tool/runner/nightly.h"

#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::runner {

Engine fuzzing_engine(const FuzzOptions& fuzzing) {
  constexpr std::uint64_t kWarmUpBudget = 4'000;
  return [=](Workspace& workspace, const std::vector<Assignment>& assignments, const SearchOptions& options) {
    const std::size_t jobs = options.jobs == 0 ? system::processor_count() : options.jobs;
    const std::size_t rounds = (assignments.size() + jobs - 1) / jobs;
    std::vector<WorkerRun> runs(assignments.size());
    system::parallel_for(assignments.size(), options.jobs, [&](std::size_t i) {
      if (system::interrupted()) return;
      auto [op, job] = assignments[i];
      options.on_progress(static_cast<double>(i) / static_cast<double>(assignments.size()), op->name);
      const fs::path file =
          fuzzing.corpus / workspace.relative(op->source.parent_path()) / (op->name + ".cases");
      if (!fuzzing.corpus.empty() && fs::exists(file)) {
        for (CaseLine& line : split_case_file(file, system::read_text(file)))
          job.seeds.push_back(std::move(line.text));
      }
      job.task = protocol::Task::fuzz;
      job.budget = job.most_cases = kWarmUpBudget;
      job.seconds = fuzzing.seconds / static_cast<double>(rounds);
      runs[i] = run_job(workspace, *op, std::move(job));
      std::string kept;
      for (const protocol::Event& event : runs[i].events)
        kept += event.kind == protocol::Event::Kind::seed ? event.text + "\n" : "";
      if (!fuzzing.corpus.empty() && !kept.empty()) system::write_file(file, kept);
    });
    return runs;
  };
}

}  // namespace infercheck::runner
