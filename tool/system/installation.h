#pragma once

#include <string>
#include <vector>

#include "tool/system/filesystem.h"

namespace infercheck::system {

/// `PREFIX/share/infercheck` and `PREFIX/libexec/infercheck`, for a program under `PREFIX`.
fs::path share_dir();
fs::path libexec_dir();

/// `$INFERCHECK_CACHE_DIR`, or `infercheck` in the user's cache folder.
fs::path default_cache_dir();

/// A line that changes when the installed program or library is replaced.
std::string stamp(const fs::path& program);

struct Toolchain {
  fs::path compiler;
  fs::path linker;
  fs::path symbolizer;
  /// The folder of the libstdc++ that compiled code needs; empty if the system's will do.
  fs::path runtime_dir;
  /// Changes when the compiler or the linker is replaced.
  std::string identity;
};

/// Clang 22 or later (`$INFERCHECK_CLANG`, or the best on PATH) with its tools. Throws Error with one line
/// that says what to install.
const Toolchain& toolchain();

/// The include folders of our CANN headers. The first holds the others.
const std::vector<std::string>& host_include_dirs();

}  // namespace infercheck::system
