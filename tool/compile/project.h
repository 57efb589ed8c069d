#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/system/filesystem.h"
#include "tool/system/memo.h"

namespace infercheck::compile {

/// What a tree's own build gives one source.
struct SourceFlags {
  /// Only those in the tree: the others hold a toolkit.
  std::vector<std::string> include_dirs;
  /// `-D`, `-U` and a newer `-std`.
  std::vector<std::string> arguments;
};

/// Reads a tree's own build files. Threads may share it.
class Project {
 public:
  /// `configured` is the tree whose `compile_commands.json` counts, which an earlier revision lacks.
  Project(std::string root, fs::path configured)
      : root_(std::move(root)), configured_(std::move(configured)) {}

  /// From `compile_commands.json`, in the root or in a folder of it. Throws Error if that cannot be read.
  const SourceFlags& flags_of(const std::string& source);

  /// `NAME` or `NAME=VALUE`, as the CMake files in the folders above these files define the macro.
  std::optional<std::string> find_macro(std::string_view name, const std::vector<std::string>& near);

 private:
  void read_commands();
  SourceFlags read_flags(const std::vector<std::string>& words, const fs::path& folder,
                         const fs::path& top) const;
  const std::vector<std::string>& macros_of(const std::string& folder);

  const std::string root_;
  const fs::path configured_;
  std::mutex mutex_;
  bool has_read_commands_ = false;
  /// By path from the root.
  std::map<std::string, SourceFlags> flags_;
  system::Memo<std::vector<std::string>> cmake_;
};

/// The macros that CMake code defines for the compiler, as `NAME` or `NAME=VALUE`. Those of a target for
/// inference come first.
std::vector<std::string> find_cmake_macros(std::string_view cmake);

}  // namespace infercheck::compile
