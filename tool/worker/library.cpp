#include "tool/worker/library.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace infercheck::worker {

std::string read_binary(const std::string& file) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(file, std::ios::binary).rdbuf())) throw Error("cannot read " + file);
  return std::move(bytes).str();
}

host::Operator load_image(std::string_view image, const std::string& op, const std::string& proto) {
  // It stays open, and is named so that a symbolizer in another process can read it.
  const int file = memfd_create("operator", MFD_CLOEXEC);
  if (file < 0 || write(file, image.data(), image.size()) != std::ssize(image))
    throw Error(std::string("cannot hold a library in memory: ") + std::strerror(errno));
  return load_operator("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file), op, proto);
}

host::Operator load_old_version(const protocol::Job& job) {
  try {
    return load_image(read_binary(job.old_library), job.op, job.old_proto);
  } catch (const Error& error) {
    throw Error(std::string("the old version: ") + error.what());
  }
}

}  // namespace infercheck::worker
