#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace infercheck {

/// The job cannot be done. The message names the cause in the user's terms; the exit status is 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine or the cache failed, which says nothing about the code under test.
class MachineError : public Error {
 public:
  using Error::Error;
};

/// A fault in one line of text, at a 1-based column. Whoever read the line adds the file and line number.
class TextError : public Error {
 public:
  TextError(std::size_t column, const std::string& cause) : Error(cause), column_(column) {}
  std::size_t column() const { return column_; }

 private:
  std::size_t column_;
};

}  // namespace infercheck
