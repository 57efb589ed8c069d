#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck::system {

struct Command {
  /// The program is looked up on PATH. No shell is involved.
  std::vector<std::string> arguments;
  /// The whole of standard input, of any size.
  std::string input;
  /// Empty for the caller's.
  std::string directory;
  /// If set, gets each complete line of standard output as it arrives, and Completion::output stays empty.
  std::function<void(std::string_view)> on_line;
};

struct Completion {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end; threads may call this at once. The program is killed if this process dies.
/// Throws Error if it cannot be started.
Completion run(const Command& command);

/// From now on SIGINT and SIGTERM set interrupted() and send SIGTERM to running programs, instead of ending
/// this process. A second signal ends it.
void stop_gently_on_signal();
bool interrupted();

}  // namespace infercheck::system
