#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/cause.h"
#include "tool/compile/checkouts.h"
#include "tool/tree/tiling.h"
#include "tool/tree/tree.h"

namespace infercheck::compile {

enum class Flavour {
  check,  ///< Instrumented and unoptimised: the quickest to build.
  fuzz,   ///< Instrumented and optimised.
  bench,  ///< Optimised, with no instrumentation.
};

struct BuildFailure {
  /// `compile`, `link`, `host_gap` when the cause is a CANN header or symbol that our host lacks, or
  /// `machine`.
  Aspect kind = Aspect::compile;
  /// The compiler's first error, or what is missing.
  std::string message;
  fs::path file;
  int line = 0;
  /// The compiler's notes and our advice, each line after a line break.
  std::string detail;
  /// For tiling: it may be owing to a library or a header that is absent, and so no fault of the source.
  bool lacks_part = false;
};

struct TilingLibrary {
  fs::path library;
  /// The source that registers the function.
  fs::path source;
  std::vector<std::string> chips;
};

/// A shared library that registers one operator when a worker loads it. Its line tables name the user's files
/// from the tree's root, so `root / name` finds any of them; equal sources anywhere give the same library.
struct Plugin {
  fs::path library;
  /// Changes whenever the library's behaviour may.
  std::string digest;
  /// Every source and header of the user's that went into it.
  std::vector<fs::path> inputs;
  /// The short string literals and the integers that its own sources name, nearest first.
  std::vector<std::string> strings;
  std::vector<std::int64_t> integers;
  /// What was left out and why, such as an OpDef that does not build.
  std::vector<std::string> remarks;
  /// One for each companion that does not build, whose functions therefore go unchecked. The message names
  /// it.
  std::vector<BuildFailure> omissions;
  /// One of its OpDefs does not build.
  bool lacks_definition = false;
  /// Libraries to load after it. With these, the other members cover tiling too, and the omissions only that.
  std::vector<TilingLibrary> tiling;
};

struct BuildOptions {
  fs::path cache_dir;
  std::vector<fs::path> include_dirs;
  std::vector<std::string> macros;
  /// The tree whose `compile_commands.json` counts. Empty for the one that is built.
  fs::path configured_tree;
  /// One file's compilation is stopped after this long, or at 4 GiB.
  int compile_seconds = 120;
  CheckoutPaths checkouts;
};

/// Builds operators one by one into a cache. Threads may share a Builder, and processes a cache.
class Builder {
 public:
  /// Throws Error if no suitable Clang is installed or the cache cannot be written.
  Builder(std::shared_ptr<tree::FileIndex> index, const BuildOptions& options);
  ~Builder();

  /// Each file is read once: to see an edit, make a new Builder. Throws Error if the cache cannot be written,
  /// our own headers do not compile, or the run is interrupted.
  std::variant<Plugin, BuildFailure> build(const tree::Operator& op, Flavour flavour);

  /// Adds a library to the plugin for each set of sources, or else an omission.
  void add_tiling(const std::vector<tree::TilingSources>& groups, Flavour flavour, Plugin& plugin);

  /// A GoogleTest file as a library for the tester. It holds no operator. A tiling test is built for a chip.
  std::variant<fs::path, BuildFailure> build_test(const fs::path& file, const std::string& chip = "");

  /// Whether these edited, added or deleted files (absolute paths) can have changed the operator's plugin. It
  /// compiles nothing, and errs towards yes. Case files and `infercheck.toml` are no part of a plugin.
  bool may_depend_on(const tree::Tree& tree, const tree::Operator& op, const std::vector<fs::path>& changed,
                     const std::vector<std::string>& tiling_sources = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace infercheck::compile
