// Whether an attribute has one of a few listed values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "reference/family.h"

namespace infercheck::reference {

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

inline Condition is_among(Dim value, std::initializer_list<std::int64_t> choices) {
  Condition found = false;
  for (const std::int64_t choice : choices) found = either(found, value == choice);
  return found;
}

}  // namespace infercheck::reference
