#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/cxx/directives.h"
#include "tool/compile/checkouts.h"
#include "tool/compile/literals.h"
#include "tool/system/memo.h"
#include "tool/tree/file_index.h"

namespace infercheck::compile {

struct SourceFile {
  std::string digest;
  std::vector<Include> includes;
  Literals literals;
  /// What is compiled in place of a source that has tiling functions; otherwise empty.
  std::string without_tiling;
  bool has_computed_include = false;
  /// For a test: the namespaces in which it may look for the helpers' AnyValue.
  std::vector<std::string> value_namespaces;
  /// It lists the template arguments that have a kernel, and the list depends on macros.
  bool has_conditional_kernel_list = false;
};

/// A source with every header of the user's that it may include, under any condition.
struct Unit {
  /// The source first, then its headers as they are met.
  std::vector<std::string> files;
  /// The headers that the compiler would not find by itself, by spelling.
  std::map<std::string, std::string> searched;
  /// The spellings of CANN headers that neither we nor the tree have.
  std::vector<std::string> missing;
  /// The spellings of other headers that are nowhere.
  std::vector<std::string> unfound;
  /// Our own headers and the checkouts' that it names, by spelling.
  std::map<std::string, std::string> sdk_headers;
  /// The spellings by which the compiler would not find ours.
  std::vector<std::string> respelled;
  /// The tree's test helpers that it names by their paths, each with the header of ours that stands for it.
  std::map<std::string, std::string> replaced;
};

enum class SourceRole {
  inference,    ///< Code under test.
  definition,   ///< An OpDef, which runs once and needs no instrumentation.
  model,        ///< A user's model: C++23 against our own headers, not instrumented.
  test,         ///< A GoogleTest file, with our fakers and executors in place of its tree's.
  bare_test,    ///< The same with its tree's own, which are built on our context builders.
  tiling,       ///< Code under test, whole, with the checkouts' headers.
  tiling_test,  ///< A bare test, with those too.
  checkout,     ///< One of the checkouts' own: optimised, and not instrumented.
};

constexpr bool is_test(SourceRole role) {
  return role == SourceRole::test || role == SourceRole::bare_test || role == SourceRole::tiling_test;
}
constexpr bool is_for_tiling(SourceRole role) { return role >= SourceRole::tiling; }

/// Our headers for tests, and GoogleTest's.
const std::vector<std::string>& test_include_dirs();

/// Where a unit's headers are looked for, apart from the usual places.
struct HeaderSearch {
  /// From the tree's own build. They follow those of the command line.
  std::vector<std::string> include_dirs;
  /// How far to look for a header that is spelled like one of CANN's.
  tree::Reach toolkit_reach = tree::Reach::shared;
  /// By spelling. They come before all else.
  std::map<std::string, std::string> choices;
  SourceRole role = SourceRole::inference;
};

/// Reads each file once, and decides which header each `#include` means. Threads may share it.
class Sources {
 public:
  Sources(tree::FileIndex& index, Checkouts& checkouts, std::vector<std::string> sdk_dirs,
          std::vector<std::string> include_dirs)
      : index_(index),
        checkouts_(checkouts),
        sdk_dirs_(std::move(sdk_dirs)),
        include_dirs_(std::move(include_dirs)) {}

  /// Throws Error if it cannot be read.
  const SourceFile& file(const std::string& path);

  /// Of the file as it was when first asked for; "absent" if it cannot be read.
  const std::string& digest(const std::string& path);

  Unit unit(const std::string& source, const HeaderSearch& search);

  /// All of ours, sorted.
  const std::vector<std::string>& sdk_files();

  const std::vector<std::string>& sdk_dirs() const { return sdk_dirs_; }
  const std::vector<std::string>& include_dirs() const { return include_dirs_; }

 private:
  std::string respell(const std::string& spelling);
  void add_headers(Unit& unit, const HeaderSearch& search, const std::string& includer,
                   std::map<std::string, std::string>& decided);
  std::string resolve(Unit& unit, const HeaderSearch& search, const Include& include,
                      const std::string& includer);

  tree::FileIndex& index_;
  Checkouts& checkouts_;
  const std::vector<std::string> sdk_dirs_;
  const std::vector<std::string> include_dirs_;
  system::Memo<SourceFile> files_;
  system::Memo<std::string> digests_;
  system::Memo<std::string> sdk_headers_;
  system::Memo<std::vector<std::string>> sdk_files_;
};

/// Of the file as it is now; "absent" if it cannot be read.
std::string current_digest(const std::string& path);

}  // namespace infercheck::compile
