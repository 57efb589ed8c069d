#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace infercheck {

/// A vector that keeps removed elements alive, with their own buffers. A case that is overwritten millions
/// of times therefore stops allocating once it has met its largest form.
template <typename T>
class List {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  List() = default;
  List(std::initializer_list<T> items) : slots_(items), size_(items.size()) {}
  List(const List& other) : slots_(other.begin(), other.end()), size_(other.size_) {}
  List(List&& other) noexcept : slots_(std::move(other.slots_)), size_(std::exchange(other.size_, 0)) {}
  ~List() = default;

  List& operator=(const List& other) {
    if (this != &other) assign(other);
    return *this;
  }
  List& operator=(List&& other) noexcept {
    slots_.swap(other.slots_);
    std::swap(size_, other.size_);
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return slots_.data(); }
  const T* data() const { return slots_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) { return slots_[index]; }
  const T& operator[](std::size_t index) const { return slots_[index]; }
  T& back() { return slots_[size_ - 1]; }
  const T& back() const { return slots_[size_ - 1]; }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }

  /// Elements that appear may hold old contents: the caller overwrites them.
  void resize_for_overwrite(std::size_t size) {
    if (size > slots_.size()) slots_.resize(size);
    size_ = size;
  }
  void resize(std::size_t size, const T& fill = T{}) {
    while (size_ < size) push_back(fill);
    size_ = size;
  }
  void assign(std::span<const T> items) {
    resize_for_overwrite(items.size());
    for (std::size_t i = 0; i < size_; ++i) slots_[i] = items[i];
  }
  void push_back(const T& item) {
    if (size_ == slots_.size()) {  // NOLINT(bugprone-branch-clone): the branches differ
      slots_.push_back(item);
    } else {
      slots_[size_] = item;
    }
    ++size_;
  }
  void insert(std::size_t index, const T& item) {
    push_back(item);
    std::rotate(begin() + index, end() - 1, end());
  }
  void erase(std::size_t index) {
    std::rotate(begin() + index, begin() + index + 1, end());
    --size_;
  }

  /// A NaN equals another, so that a case equals its copy.
  bool operator==(const List& other) const {
    return std::equal(begin(), end(), other.begin(), other.end(), [](const T& a, const T& b) {
      if constexpr (std::is_floating_point_v<T>) return a == b || (__builtin_isnan(a) && __builtin_isnan(b));
      return a == b;
    });
  }

 private:
  std::vector<T> slots_;
  std::size_t size_ = 0;
};

template <typename T, typename Items = std::vector<T>>
void append(std::vector<T>& list, Items more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace infercheck
