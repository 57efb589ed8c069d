#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/compile/compiler.h"

namespace infercheck::compile {

/// For each header, the paths where a source of the same name may lie: beside it or in `../src`.
std::vector<std::string> sources_named_like(const std::vector<std::string>& headers);

/// Finds the sources that define what an operator's own files only declare. Threads may share it.
class HelperSearch {
 public:
  /// `symbols` is as for WorkerSymbols.
  HelperSearch(tree::FileIndex& index, Compiler& compiler, const std::string& symbols)
      : index_(index), compiler_(compiler), worker_(symbols) {}

  /// Appends objects until none needs a symbol that neither they nor a worker have. If `is_sliced`, each has
  /// only what the others use. A helper among the tests is compiled as `test_role`, with the
  /// macro. If that role is for tiling, so is every helper.
  std::optional<BuildFailure> complete(std::vector<const Object*>& objects, Flavour flavour, bool is_sliced,
                                       SourceRole test_role = SourceRole::inference,
                                       const std::string& macro = "");

 private:
  std::variant<const Object*, BuildFailure> find_provider(const std::string& symbol, const Object& user,
                                                          Request request);
  std::optional<std::vector<std::string>> candidates(const std::string& name, const Object& user, int step);
  const std::vector<std::string>& definers_in_checkouts(const std::string& name);

  tree::FileIndex& index_;
  Compiler& compiler_;
  const WorkerSymbols worker_;
  system::Memo<std::vector<std::string>> definers_;
};

}  // namespace infercheck::compile
