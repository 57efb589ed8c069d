#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace infercheck::worker {

/// A copy of a library's writable data, to tell which of its variables change.
class StaticStorage {
 public:
  /// Of the library that holds this address. With null, nothing is watched.
  explicit StaticStorage(const void* address);

  /// The names of the variables that have changed since the last time, with repeats.
  std::vector<std::string> take_changes();

 private:
  /// Volatile, or the loops would become calls that AddressSanitizer stops at the first red zone.
  using Words = std::span<const volatile std::uint64_t>;

  std::vector<Words> segments_;
  std::vector<std::uint64_t> copy_;
};

}  // namespace infercheck::worker
