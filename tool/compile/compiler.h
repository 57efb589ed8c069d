#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/list.h"
#include "tool/cache/build_cache.h"
#include "tool/compile/builder.h"
#include "tool/compile/repairs.h"
#include "tool/compile/sources.h"
#include "tool/compile/symbols.h"
#include "tool/system/memo.h"

namespace infercheck::compile {

struct Object {
  std::string source;
  SourceRole role = SourceRole::inference;
  /// If set, there is no object file.
  std::optional<BuildFailure> failure;
  /// Its name in the cache.
  std::string product;
  Symbols symbols;
  /// The user's files that went into it, the source first.
  std::vector<std::string> inputs;
  std::vector<std::string> remarks;
  /// For tiling: the setting that would supply a header that it lacks, or has only a stand-in for.
  std::string advice;
};

struct Request {
  std::string source;
  Flavour flavour;
  SourceRole role = SourceRole::inference;
  /// One more `NAME=VALUE` to define, or empty.
  std::string macro;
  /// Compile only what inference uses, even if the whole compiles.
  bool is_sliced = false;
  /// For a helper, the names that others take from it.
  std::set<std::string> wanted;
};

/// Runs Clang and lld, unless the cache has their answer for the same inputs. Threads may share it.
class Compiler {
 public:
  Compiler(tree::FileIndex& index, const BuildOptions& options);

  const Object& compile(const Request& request);

  /// The shared library, or why there is none.
  std::variant<fs::path, BuildFailure> link(const std::vector<const Object*>& objects, Flavour flavour);

  Sources& sources() { return sources_; }
  Project& project() { return project_; }
  Checkouts& checkouts() { return checkouts_; }

 private:
  using Arguments = std::vector<std::string>;

  Arguments flags(Flavour flavour, SourceRole role);
  const cache::Record& prelude(Flavour flavour, SourceRole role, const Unit& unit);
  std::string declare_any_values(const Unit& unit);
  Object compile_with_repairs(const Request& request);
  const cache::Record& try_recipe(const Request& request, const Unit& unit, const Recipe& recipe);
  Object make_object(const std::string& source, const cache::Record& record) const;
  std::string describe(const Unit& unit, const Texts& texts);
  cache::Record compile_unit(const Unit& unit, const Texts& texts, const std::string& key,
                             Arguments arguments);
  cache::Record run_clang(Arguments arguments, const std::string& source, const fs::path& output,
                          int seconds);
  std::optional<cache::Record> load_current(const std::string& key);
  std::string alias_of(const std::string& path) const;

  tree::FileIndex& index_;
  const std::string root_;
  const fs::path host_;
  const int time_limit_;
  cache::Cache cache_;
  Checkouts checkouts_;
  Sources sources_;
  Project project_;
  Repairs repairs_;
  const Arguments instrument_flags_;
  const Arguments tiling_flags_;
  const Arguments intercept_flags_;
  Arguments common_flags_;
  system::Memo<Object> objects_;
  system::Memo<cache::Record> records_;
};

}  // namespace infercheck::compile
