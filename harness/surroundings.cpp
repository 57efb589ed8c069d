#include "harness/surroundings.h"

#include <unistd.h>

#include <filesystem>

namespace infercheck::harness {

void place_program_near(const std::string& test) {
  constexpr int kDepth = 4;
  std::filesystem::path folder = std::filesystem::current_path();
  const std::filesystem::path below = std::filesystem::path(test).parent_path();
  auto part = below.begin();
  for (int depth = 0; depth < kDepth && part != below.end(); ++depth) folder /= *part++;
  program_folder = folder.string() + "/";
}

// A test's library is linked to call this.
extern "C" ssize_t __wrap_readlink(const char* path, char* buffer, std::size_t size) {
  if (std::string_view(path) != "/proc/self/exe") return readlink(path, buffer, size);
  return static_cast<ssize_t>((program_folder + "infercheck-tester").copy(buffer, size));
}

}  // namespace infercheck::harness
