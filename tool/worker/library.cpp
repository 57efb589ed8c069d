#include "tool/worker/library.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace infercheck::worker {

std::string read_binary(const std::string& file) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(file, std::ios::binary).rdbuf())) throw MachineError("cannot read " + file);
  return std::move(bytes).str();
}

std::string hold_in_memory(std::string_view library) {
  // It stays open, and is named so that a symbolizer in another process can read it.
  const int file = memfd_create("operator", MFD_CLOEXEC);
  if (file < 0 || write(file, library.data(), library.size()) != std::ssize(library))
    throw MachineError(std::string("cannot hold a library in memory: ") + std::strerror(errno));
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file);
}

host::RegisteredOperator load_old_version(const protocol::Job& job) {
  try {
    std::vector<protocol::TilingLibrary> tiling = job.old_tiling;
    for (protocol::TilingLibrary& it : tiling) it.library = hold_in_memory(read_binary(it.library));
    return load_operator(job, hold_in_memory(read_binary(job.old_library)), job.old_proto, tiling);
  } catch (const MachineError&) {
    throw;
  } catch (const Error& error) {
    throw OldVersionError(error.what());
  }
}

}  // namespace infercheck::worker
