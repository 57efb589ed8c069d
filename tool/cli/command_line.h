#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tool/system/filesystem.h"

namespace CLI {
class App;
}

namespace infercheck::cli {

/// Exit statuses.
inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotDone = 2;

/// The options of one command. It keeps CLI11, which is slow to compile, in one file. A name without a dash
/// is positional; `type` is the word that help shows for the value.
class CommandLine {
 public:
  explicit CommandLine(CLI::App& app) : app_(app) {}

  void flag(const std::string& name, const std::string& help, bool& value);
  void text(const std::string& name, const std::string& type, const std::string& help, std::string& value);
  void path(const std::string& name, const std::string& type, const std::string& help, fs::path& value);
  /// An option takes one value each time that it is given; a positional takes the rest.
  void texts(const std::string& name, const std::string& type, const std::string& help,
             std::vector<std::string>& values);
  void paths(const std::string& name, const std::string& type, const std::string& help,
             std::vector<fs::path>& values);
  void count(const std::string& name, const std::string& help, std::uint64_t least, std::uint64_t most,
             const std::function<void(std::uint64_t)>& set);
  void real(const std::string& name, const std::string& help, double least, double most, double& value);
  /// `90`, `30s`, `10m` or `1.5h`.
  void duration(const std::string& name, const std::string& help, double& seconds);
  void choice(const std::string& name, const std::string& help, const std::vector<std::string>& choices,
              const std::function<void(const std::string&)>& set);

  void require(const std::string& name);
  void forbid_together(const std::string& name, const std::string& other);

 private:
  CLI::App& app_;
};

/// A command holds the values of its own options.
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(CommandLine& line) = 0;
  /// Returns the exit status, or throws Error.
  virtual int run() = 0;
};

struct CommandInfo {
  /// Its place in the help.
  int order = 0;
  std::string_view name;
  std::string_view summary;
  /// Command lines without the program's name, one a line.
  std::string_view examples;
};

void add_command(const CommandInfo& info, std::unique_ptr<Command> (*make)());

/// A static one of these adds a command to the program.
template <typename T>
struct CommandEntry {
  explicit CommandEntry(const CommandInfo& info) {
    add_command(info, []() -> std::unique_ptr<Command> { return std::make_unique<T>(); });
  }
};

/// Prints help and usage errors itself. Returns the exit status, or throws Error.
int run_command_line(int argc, const char* const* argv);

}  // namespace infercheck::cli
