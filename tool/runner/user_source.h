#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tool/protocol/json.h"
#include "tool/workspace/workspace.h"

// From addresses in a built operator to the lines of the user's files.
namespace infercheck::runner {

using Frames = std::map<std::uint64_t, protocol::Frame>;

/// For each address, its innermost frame in one of the user's files. The line is 0 for code that the compiler
/// ties to none.
Frames find_user_frames(const Workspace& workspace, const compile::Plugin& plugin,
                        const std::set<std::uint64_t>& addresses);

class SourceLines {
 public:
  /// With its indentation; empty past the end.
  std::string_view at(const fs::path& file, int line);
  std::string trimmed(const fs::path& file, int line);

 private:
  std::map<fs::path, std::vector<std::string>> files_;
};

}  // namespace infercheck::runner
