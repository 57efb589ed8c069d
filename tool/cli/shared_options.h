#pragma once

#include "core/law.h"
#include "tool/cli/command_line.h"
#include "tool/workspace/workspace.h"

// Options that several commands have.
namespace infercheck::cli {

/// `--root`, `--cache-dir`, `-I`, `-D`.
void declare_building(CommandLine& line, WorkspaceOptions& workspace);
/// `--op`, `--exclude`.
void declare_selection(CommandLine& line, WorkspaceOptions& workspace);
/// `PATH...`, and both groups above.
void declare_tree(CommandLine& line, WorkspaceOptions& workspace);

void declare_cache(CommandLine& line, fs::path& folder);
void declare_no_tests(CommandLine& line, WorkspaceOptions& workspace);
void declare_tiling(CommandLine& line, WorkspaceOptions& workspace);
void declare_jobs(CommandLine& line, unsigned& jobs);
void declare_seed(CommandLine& line, std::uint64_t& seed);
void declare_fail_on(CommandLine& line, Severity& severity);

}  // namespace infercheck::cli
