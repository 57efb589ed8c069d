#include "tool/worker/channel.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/error.h"
#include "tool/protocol/json.h"

namespace infercheck::worker {
namespace {

constexpr int kLowestChannel = 100;

int events = -1;
pid_t worker_process = 0;
std::vector<const void*> library_bases;

const void* base_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

}  // namespace

protocol::Job open_channel() {
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin))
    text.append(block.data(), count);

  events = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, kLowestChannel);
  if (events < 0) {
    std::perror("too few file descriptors are allowed (ulimit -n)");
    _exit(1);
  }
  worker_process = getpid();
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  close(nowhere);
  protocol::Job job = protocol::parse_job(text);
  send(protocol::Started{});
  return job;
}

void send(const protocol::Event& event) {
  // The code under test may have closed this process's descriptors, but not its parent's.
  if (fcntl(events, F_GETFD) < 0) {
    const std::string parents = "/proc/" + std::to_string(getppid()) + "/fd/" + std::to_string(events);
    if (getppid() == worker_process) dup2(open(parents.c_str(), O_WRONLY | O_CLOEXEC), events);
  }
  const std::string line = protocol::to_json(event);
  for (std::string_view left = line; !left.empty();) {
    const ssize_t written = write(events, left.data(), left.size());
    if (written < 0 && errno != EINTR) _exit(1);
    left.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void send_failure(const std::exception& error) {
  using Blame = protocol::Failure::Blame;
  const bool is_machines =
      dynamic_cast<const MachineError*>(&error) != nullptr || dynamic_cast<const Error*>(&error) == nullptr;
  send(protocol::Failure{error.what(), is_machines ? Blame::machine : Blame::code});
}

void add_library(const void* any_address_in_it) { library_bases.push_back(base_of(any_address_in_it)); }

void forget_libraries() { library_bases.clear(); }

std::vector<std::uint64_t> offsets_in_library(const std::vector<std::uintptr_t>& addresses) {
  std::vector<std::uint64_t> offsets;
  for (const std::uintptr_t address : addresses) {
    const void* base = base_of(reinterpret_cast<const void*>(address));  // NOLINT(*-int-to-ptr)
    const std::uint64_t number = std::ranges::find(library_bases, base) - library_bases.begin();
    if (number < library_bases.size())
      offsets.push_back(number << protocol::kOffsetBits | (address - reinterpret_cast<std::uintptr_t>(base)));
  }
  return offsets;
}

TracedFinding in_library(TracedFinding traced) {
  traced.stack = offsets_in_library(traced.stack);
  return traced;
}

}  // namespace infercheck::worker
