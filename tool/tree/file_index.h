#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck::tree {

/// Sorted paths of sources, headers and case files. They live as long as their index.
using Files = std::span<const std::string>;

/// A search widens in these steps and stops at the first that has an answer. One operator then costs little
/// in a large tree, and gets the same answer as in a search of the whole.
enum class Reach {
  folder,  ///< The operator's folder.
  shared,  ///< The tree, without the kernels, tests and other private parts of operators.
  tree,    ///< The whole tree.
};

inline constexpr std::array kReaches{Reach::folder, Reach::shared, Reach::tree};

/// Lists parts of a tree when they are first asked for. Threads may share it.
class FileIndex {
 public:
  FileIndex(std::string root, bool marked) : root_(std::move(root)), marked_(marked) {}

  const std::string& root() const { return root_; }
  /// Whether anything says that the root is one. If not, the tree may be part of a larger.
  bool is_marked() const { return marked_; }

  Files under(std::string_view folder);

  /// Those that lie at most `depth` folders below the root. They are listed anew on each call.
  std::vector<std::string> down_to(std::size_t depth);

  /// Where to look for what belongs with the file.
  Files around(std::string_view file, Reach reach);

  /// The header nearest to the includer whose path ends as the `#include` spells it; empty if there is none.
  std::string find_header(const std::string& spelling, std::string_view includer, Reach limit);

  /// Every header of the tree whose path ends so, nearest first.
  std::vector<std::string> find_headers(const std::string& spelling, std::string_view includer);

  /// Each folder that could not be listed so far, with the cause.
  std::map<std::string, std::string> unreadable();

 private:
  Files shared_named(std::string_view name);

  const std::string root_;
  const bool marked_;
  std::mutex mutex_;
  std::map<std::string, std::vector<std::string>, std::less<>> walked_;
  std::optional<std::vector<std::string>> shared_;
  std::map<std::string_view, std::vector<std::string>> shared_headers_by_name_;
  std::map<std::string, std::string> unreadable_;
};

bool is_file(const std::string& path);

/// Threads pay only for reading many files or folders.
constexpr unsigned jobs_for(std::size_t count) { return count < 64 ? 1 : 0; }

}  // namespace infercheck::tree
