#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tool/runner/workspace.h"
#include "tool/system/process.h"

namespace infercheck::runner {

/// What a program printed for one input, kept in the cache so that it need not run again.
class Transcript {
 public:
  /// The key is the program, the system's shared libraries, the arguments, the settings and the input. Any
  /// other file that the program reads must have its digest in its name.
  Transcript(const Workspace& workspace, const system::Command& command);

  /// Gives the kept lines to `on_line`. False, with no call, if they are missing or damaged.
  bool play(const std::function<void(std::string_view)>& on_line) const;

  void record(std::string_view line) { lines_.append(line).push_back('\n'); }
  /// A cache that is full or read-only loses only time.
  void keep() const;

 private:
  std::string program_;
  fs::path file_;
  bool may_play_;
  std::string lines_;
};

}  // namespace infercheck::runner
