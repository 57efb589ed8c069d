#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/tree/builder.h"
#include "tool/tree/cache.h"
#include "tool/tree/memo.h"
#include "tool/tree/sources.h"
#include "tool/tree/symbols.h"

namespace infercheck::tree {

template <typename Value, typename Others = std::vector<Value>>
void append(std::vector<Value>& list, const Others& more) {
  list.insert(list.end(), more.begin(), more.end());
}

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

enum class Role {
  inference,   ///< Code under test.
  definition,  ///< An OpDef, which runs once and needs no instrumentation.
  model,       ///< A user's model: C++20 against our own headers, not instrumented.
};

/// Runs Clang and lld, unless the cache has their answer for the same inputs. Threads may share it.
class Compiler {
 public:
  Compiler(FileIndex& index, const BuildOptions& options);

  /// `macro` is one more `NAME=VALUE` to define, or empty.
  const Object& compile(const std::string& source, Flavour flavour, Role role, const std::string& macro = "");

  /// The shared library, or why there is none.
  std::variant<fs::path, BuildFailure> link(const std::vector<const Object*>& objects, Flavour flavour);

  Sources& sources() { return sources_; }

 private:
  using Arguments = std::vector<std::string>;

  Arguments flags(Flavour flavour, Role role) const;
  const Record& prelude(Flavour flavour);
  Object make_object(const std::string& source, Flavour flavour, Role role, const std::string& macro,
                     Reach toolkit_reach);
  std::string describe(const Unit& unit);
  Record compile_unit(const Unit& unit, const std::string& key, Arguments arguments);
  Record run_clang(Arguments arguments, const std::string& source, const fs::path& output, int seconds);
  std::optional<Record> load_current(const std::string& key);
  std::string alias_of(const std::string& path) const;

  const std::string root_;
  const fs::path host_;
  const int time_limit_;
  Cache cache_;
  Sources sources_;
  const Arguments instrument_flags_;
  const Arguments intercept_flags_;
  Arguments common_flags_;
  Memo<Object> objects_;
  Memo<Record> records_;
};

}  // namespace infercheck::tree
