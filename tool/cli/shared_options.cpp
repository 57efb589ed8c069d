#include "tool/cli/shared_options.h"

namespace infercheck::cli {

void declare_cache(CommandLine& line, fs::path& folder) {
  line.path("--cache-dir", "DIR", "Where builds, results and the last run are kept", folder);
}

void declare_building(CommandLine& line, WorkspaceOptions& workspace) {
  line.path("--root", "DIR", "The tree's root (default: the nearest with infercheck.toml or .git)",
            workspace.search.root);
  declare_cache(line, workspace.build.cache_dir);
  line.paths("-I", "DIR", "Look for headers here before searching the tree", workspace.build.include_dirs);
  line.texts("-D", "MACRO", "Define a macro, as NAME or NAME=VALUE", workspace.build.macros);
}

void declare_selection(CommandLine& line, WorkspaceOptions& workspace) {
  line.texts("--op", "NAME", "Only these operators (globs)", workspace.ops);
  line.texts("--exclude", "GLOB", "Skip these paths", workspace.search.excludes);
}

void declare_tree(CommandLine& line, WorkspaceOptions& workspace) {
  line.paths("PATH", "", "Folders or files (default: the current folder)", workspace.search.paths);
  declare_selection(line, workspace);
  declare_building(line, workspace);
}

void declare_no_tests(CommandLine& line, WorkspaceOptions& workspace) {
  line.flag("--no-tests", "Do not build the tree's own tests, or use their calls", workspace.ignores_tests);
}

void declare_tiling(CommandLine& line, WorkspaceOptions& workspace) {
  line.flag("--tiling", "Cover tiling functions too", workspace.tiling);
}

void declare_jobs(CommandLine& line, unsigned& jobs) {
  line.count("-j,--jobs", "Operators at once (default: one for each processor)", 1, 4096,
             [&](std::uint64_t count) { jobs = count; });
}

void declare_seed(CommandLine& line, std::uint64_t& seed) {
  line.count("--seed", "Where the random choices start", 0, UINT64_MAX,
             [&](std::uint64_t value) { seed = value; });
}

void declare_fail_on(CommandLine& line, Severity& severity) {
  line.choice(
      "--fail-on", "The least severity that fails the run (default: error)", {"error", "warning"},
      [&](const std::string& name) { severity = name == "error" ? Severity::error : Severity::warning; });
}

}  // namespace infercheck::cli
