#pragma once

#include <set>
#include <string>

#include "tool/workspace/workspace.h"

namespace infercheck::campaign {

using Lines = std::set<std::string>;

/// A versioned file of case lines that runs may share. Each change is merged with what the file holds at that
/// moment, and replaces it in one step. Each function throws Error.
class CorpusFile {
 public:
  /// An empty path keeps nothing.
  explicit CorpusFile(fs::path file = {}) : file_(std::move(file)) {}

  /// Without the comments.
  Lines read() const;
  void change(const Lines& added, const Lines& removed = {}) const;

 private:
  fs::path file_;
};

/// Where one operator's fuzzing is kept. Neither is a `.cases` file, which `check` would enforce.
struct Corpus {
  /// Without a folder, findings go to the cache and seeds are not kept.
  Corpus(const Workspace& workspace, const tree::Operator& op, const fs::path& folder);

  CorpusFile seeds;
  CorpusFile findings;
};

}  // namespace infercheck::campaign
