#pragma once

#include <cstdint>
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
  /// `NAME=value` settings on top of the caller's environment.
  std::vector<std::string> environment;
  /// The program is killed after this long by the clock; 0 for no limit.
  double timeout_seconds = 0;
  /// A limit on its heap; 0 for none. Not for sanitized programs, which reserve terabytes.
  std::uint64_t memory_bytes = 0;
  /// Lay its memory out alike on every run, if the system allows, so that stray reads give the same values.
  bool fixed_addresses = false;
};

struct Completion {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string output;
  /// The first 16 MiB of standard error.
  std::string errors;
  bool timed_out = false;
};

/// Runs a program to its end; threads may call this at once. The program is killed if this process dies.
/// Throws Error if it cannot be started.
Completion run(const Command& command);

/// The words of a command line, as a shell would cut and unquote them. Throws Error.
std::vector<std::string> split_command(const std::string& line);

/// From now on SIGINT and SIGTERM set interrupted() and send SIGTERM to running programs, instead of ending
/// this process. A second signal ends it.
void stop_gently_on_signal();
bool interrupted();

}  // namespace infercheck::system
