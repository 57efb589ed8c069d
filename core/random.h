#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace infercheck {

/// Folds a value into a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  const auto product =
      static_cast<unsigned __int128>(hash ^ 0xa0761d6478bd642fULL) * (value ^ 0xe7037ed1a0b428dbULL);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// The source of every choice. The standard distributions differ between libraries, which would make a
/// seed mean different cases on different machines.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed, 1)) {}

  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15ULL;
    return mix(state_, state_);
  }
  /// From 0 up to, but not including, `count`; 0 if that is 0.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>((static_cast<unsigned __int128>(next()) * count) >> 64);
  }
  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(high - low + 1));
  }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <typename Items>
  decltype(auto) pick(Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace infercheck
