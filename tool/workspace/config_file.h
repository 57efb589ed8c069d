#pragma once

#include "tool/workspace/workspace.h"

// A tree's `infercheck.toml`. Each function throws Error with the file and the line.
namespace infercheck {

/// The defaults, if there is no file.
config::Config read_config(const fs::path& root);

/// Absolute. Throws Error if one is not what it should be.
compile::CheckoutPaths find_checkouts(const fs::path& root, const config::Config& config);

/// Refuses a setting that names what the tree lacks, and settings below the root, which would not be read.
void check_config(const Workspace& workspace);

}  // namespace infercheck
