// The installed `bin/infercheck`. Operators that are compiled against a toolchain's own libstdc++ headers
// need that libstdc++ in the tool and its workers, and the loader's path can be changed only before a program
// starts.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"

namespace infercheck::system {
namespace {

void prefer_libraries_in(const fs::path& folder) {
  if (folder.empty()) return;
  const char* given = std::getenv("LD_LIBRARY_PATH");
  const std::string rest = given == nullptr || *given == '\0' ? "" : std::string(":") + given;
  setenv("LD_LIBRARY_PATH", (folder.string() + rest).c_str(), 1);
}

[[noreturn]] void launch(char** arguments) {
  const fs::path tool = libexec_dir() / "infercheck";
  try {
    prefer_libraries_in(toolchain().runtime_dir);
  } catch (const Error&) {
    // Some commands need no compiler, so the tool decides, provided that it starts.
    if (run({.arguments = {tool, "--version"}}).status != 0) throw;
  }
  execv(tool.c_str(), arguments);
  throw Error("cannot run " + tool.string() + ": " + std::strerror(errno));
}

}  // namespace
}  // namespace infercheck::system

int main(int /*argc*/, char** argv) {
  try {
    infercheck::system::launch(argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "infercheck: error: %s\n", error.what());
    return 2;
  }
}
