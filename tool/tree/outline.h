#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace infercheck::tree {

/// What a file's text suggests that it takes from other sources or gives to them. Each list is sorted, and a
/// member is spelled `Class::name`.
struct Outline {
  /// Functions and variables that it declares with no body or value.
  std::vector<std::string> declared;
  /// Functions with a body, and variables, that other sources could use.
  std::vector<std::string> defined;
  /// It has an `#include MACRO`.
  bool computes_include = false;
};

Outline outline_of(std::string_view source);

}  // namespace infercheck::tree
