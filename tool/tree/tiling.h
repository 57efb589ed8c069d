#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tool/tree/tree.h"

// Finding the files of an operator's tiling.
namespace infercheck::tree {

/// A guess from the names of its files, for a run that does not look further.
bool seems_to_have_tiling(const Tree& tree, const Operator& op);

/// Those that one library is built from.
struct TilingSources {
  /// The one that registers the function comes first.
  std::vector<std::string> files;
  std::vector<std::string> chips;
};

/// Threads may share it.
class TilingFinder {
 public:
  explicit TilingFinder(const Tree& tree) : tree_(tree) {}

  /// Its sources for every chip; none if it has no tiling function.
  const std::vector<std::string>& all_sources(const Operator& op);
  /// The same, for those of these chips that they serve. Chips with the same sources share an entry.
  std::vector<TilingSources> sources_by_chip(const Operator& op, const std::vector<std::string>& chips);

 private:
  struct Mention {
    std::string file;
    /// It registers the function itself, rather than one of the classes that the function tries.
    bool is_entry = false;
  };
  using Mentions = std::multimap<std::string, Mention, std::less<>>;

  const Mentions& mentions_in(const std::string& file);
  const Mentions& mentions_in_tree();
  bool is_entry(const std::string& file, const std::string& op);
  std::vector<std::string> sources_beside(std::string_view folder, const std::string& op);
  std::vector<std::string> find_sources(const Operator& op);

  const Tree& tree_;
  system::Memo<Mentions> by_file_;
  system::Memo<std::vector<std::string>> by_operator_;
  std::once_flag tree_read_;
  Mentions in_tree_;
};

/// The architecture that a path names, as in `arch35`, from a folder or the file's name; 0 if it names none.
int architecture_named_by(std::string_view path);

/// Whether the operator's build generates its aclnn entry.
bool has_generated_aclnn(const Operator& op);

/// Every key that its kernels test with TILING_KEY_IS. Empty unless each kernel tests some, and all can be
/// read.
std::vector<std::uint64_t> find_kernel_keys(const Tree& tree, const Operator& op);

}  // namespace infercheck::tree
