#pragma once

namespace infercheck::host {

/// A value that only the host makes and copies, which keeps containers out of every source's object file.
template <typename T>
class Box {
 public:
  Box();
  Box(const Box& other);
  Box& operator=(const Box& other);
  ~Box();
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

}  // namespace infercheck::host
