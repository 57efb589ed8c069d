#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace infercheck::system {

/// Computes each value once. Threads that want the same one wait for the first.
template <typename Value>
class Memo {
 public:
  template <typename Compute>
  const Value& get(const std::string& key, Compute compute) {
    std::unique_lock table_lock(mutex_);
    Slot& slot = slots_[key];
    table_lock.unlock();
    const std::scoped_lock slot_lock(slot.mutex);
    if (!slot.value) slot.value.emplace(compute());
    return *slot.value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Value> value;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace infercheck::system
