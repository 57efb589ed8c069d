#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/list.h"
#include "tool/cache/build_cache.h"
#include "tool/compile/builder.h"
#include "tool/compile/sources.h"
#include "tool/compile/symbols.h"
#include "tool/system/memo.h"

namespace infercheck::compile {

struct Object {
  std::string source;
  /// If set, there is no object file.
  std::optional<BuildFailure> failure;
  /// Its name in the cache.
  std::string product;
  Symbols symbols;
  /// The user's files that went into it, the source first.
  std::vector<std::string> inputs;
};

enum class SourceRole {
  inference,   ///< Code under test.
  definition,  ///< An OpDef, which runs once and needs no instrumentation.
  model,       ///< A user's model: C++20 against our own headers, not instrumented.
};

/// Runs Clang and lld, unless the cache has their answer for the same inputs. Threads may share it.
class Compiler {
 public:
  Compiler(tree::FileIndex& index, const BuildOptions& options);

  /// `macro` is one more `NAME=VALUE` to define, or empty.
  const Object& compile(const std::string& source, Flavour flavour, SourceRole role,
                        const std::string& macro = "");

  /// The shared library, or why there is none.
  std::variant<fs::path, BuildFailure> link(const std::vector<const Object*>& objects, Flavour flavour);

  Sources& sources() { return sources_; }

 private:
  using Arguments = std::vector<std::string>;

  Arguments flags(Flavour flavour, SourceRole role) const;
  const cache::Record& prelude(Flavour flavour);
  Object make_object(const std::string& source, Flavour flavour, SourceRole role, const std::string& macro,
                     tree::Reach toolkit_reach);
  std::string describe(const Unit& unit);
  cache::Record compile_unit(const Unit& unit, const std::string& key, Arguments arguments);
  cache::Record run_clang(Arguments arguments, const std::string& source, const fs::path& output,
                          int seconds);
  std::optional<cache::Record> load_current(const std::string& key);
  std::string alias_of(const std::string& path) const;

  const std::string root_;
  const fs::path host_;
  const int time_limit_;
  cache::Cache cache_;
  Sources sources_;
  const Arguments instrument_flags_;
  const Arguments intercept_flags_;
  Arguments common_flags_;
  system::Memo<Object> objects_;
  system::Memo<cache::Record> records_;
};

}  // namespace infercheck::compile
