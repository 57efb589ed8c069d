#pragma once

#include <sys/mman.h>

#include <functional>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "host/runtime/subject.h"

// The guard survives nearly every crash. For the rest, such as a double free, the code under test runs in a
// child process, and this one stays as it was after loading.
namespace infercheck::worker {

/// A value that children write and their parent reads. It lasts as long as the process.
template <typename T>
T& make_shared_with_children() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // The pages are already zero, and stay untouched until they are used.
  return *new (memory) T;
}

struct Death {
  std::string kind;
  std::vector<std::uintptr_t> stack;
  /// The case that was running, if one was.
  std::optional<Case> c;
  /// It took seconds or gigabytes, so it is not worth bringing about again.
  bool is_costly = false;
};

/// As fork(), with a child that dies with its parent. Throws Error.
pid_t start_child();
/// Waits for a child's end, and names that as a crash's kind.
std::string wait_for(pid_t child);

/// Runs the body in a child, which may also leave early through finish_child(). Returns how the child died,
/// unless it finished or was told to stop.
std::optional<Death> run_isolated(host::Subject& subject, const std::function<void()>& body);

/// Whether its case alone kills a fresh child too.
bool recurs(host::Subject& subject, const Death& death);

/// A list that children work through, in shared memory.
struct Backlog {
  std::size_t next;
  std::size_t size;
};

/// Runs the body in one child after another, until one ends with a guard that needs no restart. False if it
/// gave up or was told to stop. The body gets the number of restarts so far. A child that ended part of the
/// way through the backlog does not count towards giving up, so every item is run, however many are fatal.
bool run_with_restarts(host::Subject& subject, const std::function<void(int)>& body,
                       const std::function<void(const Death&)>& on_death, const Backlog& backlog = {});

[[noreturn]] void finish_child();

/// Whether a stall or a signal from outside has ended a call.
bool was_disturbed();

/// Whether SIGINT or SIGTERM has arrived. It also ends the running child.
bool told_to_stop();
void stop_children_on_signal();

}  // namespace infercheck::worker
