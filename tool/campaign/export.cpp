#include "tool/campaign/export.h"

#include <fmt/core.h>

#include "core/error.h"
#include "tool/protocol/bundle.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"
#include "tool/workspace/stored_cases.h"

namespace infercheck::campaign {
namespace {

/// ClusterFuzz keeps a corpus under this name, so it does not depend on what else was selected.
std::string name_of_fuzzer(const Workspace& workspace, const tree::Operator& op) {
  constexpr std::size_t kDigits = 6;
  const bool has_namesake = workspace.named(op.name).size() > 1;
  const std::string place = system::digest(workspace.relative(op.source)).substr(0, kDigits);
  return op.name + (has_namesake ? "_" + place : "") + "_fuzzer";
}

/// libFuzzer takes a folder, and ClusterFuzz an archive.
void write_seeds(const fs::path& program, const runner::WorkerRun& run) {
  const fs::path folder = program.string() + "_seed_corpus";
  std::string files;
  for (const protocol::Seed& seed : run.seeds) {
    const std::string name = system::digest(seed.text);
    system::write_cache_file(folder / name, seed.text + "\n");
    files += name + "\n";
  }
  if (files.empty()) return;
  const system::Completion zip = system::run({.arguments = {"zip", "-q", "-X", "-", "-@"},
                                              .input = files,
                                              .directory = folder,
                                              .environment = {"ZIP=", "ZIPOPT="}});
  if (zip.status != 0) throw Error("zip failed: " + zip.errors);
  system::write_file(folder.string() + ".zip", zip.output);
}

void write_program(const fs::path& program, const std::string& base_program, protocol::Job job) {
  const std::string library = system::read_bytes(job.library);
  job.library.clear();
  job.cases.clear();
  system::write_file(program, base_program + protocol::to_bytes({std::move(job), library}));
  fs::permissions(program, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace

Exported export_fuzzers(Workspace& workspace, const fs::path& folder, const runner::SearchOptions& options) {
  const std::string base_program = system::read_bytes(system::libexec_dir() / "infercheck-fuzzer");
  const std::vector<const tree::Operator*>& operators = workspace.selected();
  const StoredCases stored = read_tree_cases(workspace);
  Exported result{std::vector<std::string>(operators.size()), std::vector<std::string>(operators.size())};
  system::parallel_for(operators.size(), options.jobs, [&](std::size_t i) {
    const tree::Operator& op = *operators[i];
    options.on_progress(static_cast<double>(i) / static_cast<double>(operators.size()), op.name);
    protocol::Job job{.task = protocol::Task::cover, .seed = options.seed};
    if (stored.by_operator.contains(&op)) job.cases = stored.by_operator.at(&op);
    std::erase_if(job.cases, [](const CaseLine& line) { return asks_for_tiling(line.text); });
    workspace.configure(op, job);
    job.allowances = workspace.config().of(op.name).allowances;
    runner::WorkerRun run;
    if (const auto plugin = runner::build_plugin(workspace, op, compile::Flavour::fuzz, run)) {
      runner::aim_job(op, *plugin, job);
      run = runner::run_worker(workspace, op, job);
    }
    if (const std::optional<Finding>& failure = run.failure) {
      result.problems[i] = fmt::format("{}:{}: {} was not exported: {}", failure->file, failure->line,
                                       op.name, failure->message);
      return;
    }
    result.fuzzers[i] = name_of_fuzzer(workspace, op);
    write_program(folder / result.fuzzers[i], base_program, std::move(job));
    write_seeds(folder / result.fuzzers[i], run);
  });
  std::erase(result.fuzzers, "");
  std::erase(result.problems, "");
  append(result.problems, find_unused_files(workspace, stored));
  return result;
}

}  // namespace infercheck::campaign
