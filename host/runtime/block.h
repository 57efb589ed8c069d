#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <span>
#include <string_view>
#include "core/case.h"

namespace infercheck::host {

/// Writes values end to end, without padding.
class Packer {
 public:
  /// The bytes that follow each attribute and constant when there is a poison.
  static constexpr std::size_t kGap = 256;

  Packer(std::byte* start, std::int64_t poison) : next_(start), poison_(poison) {}

  std::byte* position() const { return next_; }

  template <typename T>
  void put(T value) {
    __builtin_memcpy(next_, &value, sizeof value);
    next_ += sizeof value;
  }
  template <typename T, typename Values>
  void put_all(const Values& values) {
    for (const auto value : values) put(static_cast<T>(value));
  }
  /// Bytes that hold nothing: zeros, or the poison as values of type T.
  template <typename T>
  void put_unused(std::size_t bytes) {
    // A poison must stay visible when it is cut to a narrow type.
    const auto narrowed = static_cast<T>(poison_);
    const T value = poison_ != 0 && narrowed == T{} ? T{1} : narrowed;
    for (std::size_t count = bytes / sizeof(T); count > 0; --count) put(value);
  }
  template <typename T>
  void put_gap() {
    if (poison_ != 0) put_unused<T>(kGap);
  }

  /// A constant's values in its own dtype, and a gap.
  void put_constant(const Tensor& tensor);

 private:
  std::byte* next_;
  std::int64_t poison_;
};

/// The bytes of a constant's values.
std::size_t constant_size(const Tensor& tensor);

/// A reused heap block. Its contents end a fixed distance from its end, so that whether a read past them
/// meets zeros or AddressSanitizer does not depend on the cases that came before.
class Block {
 public:
  /// Room for `size` bytes, and for the gap after each of `items` values if there is a poison.
  Packer open(std::size_t size, std::size_t items, std::int64_t poison) {
    constexpr std::size_t kWord = sizeof(std::uint64_t);
    const std::size_t gaps = (poison != 0 && items != 0 ? items : 1) * Packer::kGap;
    const std::size_t needed = kLead + (size + kWord - 1) / kWord * kWord + gaps;
    if (needed > capacity_ || (tail_used_ && poison == 0)) renew(needed);
    tail_used_ = poison != 0;

    std::byte* const start = bytes_.get() + capacity_ - needed;
    Packer(start + needed - (poison != 0 ? 0 : Packer::kGap) - kWord, 0).put(std::uint64_t{0});
    contents_ = {start + kLead, size};
    Packer packer(start, poison);
    packer.put_unused<std::int64_t>(kLead);
    return packer;
  }

  /// Changes when the contents do.
  std::size_t fingerprint() const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(contents_.data()), contents_.size()});
  }

 private:
  /// Before the contents, for a read at a small negative index.
  static constexpr std::size_t kLead = 32;

  /// Grows if it has to, and zeroes the tail.
  void renew(std::size_t needed);

  std::unique_ptr<std::byte[]> bytes_;
  std::size_t capacity_ = 0;
  std::span<const std::byte> contents_;
  bool tail_used_ = false;
};

}  // namespace infercheck::host
