#pragma once

#include "tool/git/repository.h"
#include "tool/workspace/workspace.h"

namespace infercheck::gate {

/// A tree as a git revision has it, exported into the cache.
class PastTree {
 public:
  /// Throws Error.
  PastTree(WorkspaceOptions now, const std::string& revision);

  /// Where an absolute path lies there. One outside the repository is the same for both.
  fs::path locate(const fs::path& path) const;

  /// The same options, aimed at the revision, without the paths and include folders that it lacks.
  WorkspaceOptions options() const;

 private:
  WorkspaceOptions now_;
  fs::path root_;
  fs::path top_;
  git::Export files_;
};

}  // namespace infercheck::gate
