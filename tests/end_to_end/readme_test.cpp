#include <sstream>

#include "sandbox.h"

namespace infercheck {
namespace {

using Readme = Sandbox;

TEST_F(Readme, EveryCommandOnTheExampleSucceeds) {
  fs::copy(INFERCHECK_SOURCE_DIR "/examples", folder / "examples", fs::copy_options::recursive);
  fs::create_directory(folder / "scripts");
  fs::create_symlink(INFERCHECK_BINARY_DIR "/bin/infercheck", folder / "scripts/run");
  std::istringstream readme(system::read_text(INFERCHECK_SOURCE_DIR "/README.md"));
  int commands = 0;
  for (std::string line; std::getline(readme, line);) {
    if (!line.starts_with("scripts/run ") || line.starts_with("scripts/run check ops")) continue;
    const system::Completion completion =
        system::run({.arguments = {"sh", "-c", line},
                     .directory = folder,
                     .environment = {"INFERCHECK_CACHE_DIR=" INFERCHECK_BINARY_DIR "/test-cache"}});
    EXPECT_EQ(completion.status, 0) << line << "\n" << completion.output << completion.errors;
    ++commands;
  }
  EXPECT_GE(commands, 8);
}

}  // namespace
}  // namespace infercheck
