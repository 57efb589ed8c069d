#pragma once

// For a source that does not compile as it is: what older toolkits and standard libraries bring along.
#include <sys/syscall.h>
#include <unistd.h>

#include <bitset>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cmath>
#include <cstdarg>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <iomanip>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <stack>
#include <stdexcept>
#include <string>
#include <vector>

// NOLINTBEGIN(misc-unused-using-decls)
using std::make_shared;
using std::map;
using std::pair;
using std::shared_ptr;
using std::string;
using std::to_string;
using std::unique_ptr;
using std::vector;
// NOLINTEND(misc-unused-using-decls)

// For the compiler's copy of a source, in which what only GCC accepts is written otherwise.
namespace infercheck::host {

/// In place of the initialiser of an array of variable length.
template <typename T>
void fill(T* array, std::initializer_list<std::decay_t<T>> values) {
  for (const T& value : values) *array++ = value;
}

/// GCC counts in bytes from a `void*`: `p + n` becomes `p + Bytes() + n`.
struct Bytes {};

template <typename Void>
struct BytePointer {
  Void* operator+(std::ptrdiff_t count) const {
    return const_cast<char*>(static_cast<const char*>(start)) + count;
  }
  Void* operator-(std::ptrdiff_t count) const { return *this + -count; }

  Void* start;
};

template <typename Void>
BytePointer<Void> operator+(Void* start, Bytes) {
  return {start};
}

}  // namespace infercheck::host
