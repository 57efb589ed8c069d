#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/signature.h"
#include "reference/model.h"

namespace infercheck::properties {

/// Words and numbers that an operator's source, declaration or known cases name.
struct Vocabulary {
  std::vector<std::string> strings;
  std::vector<std::int64_t> integers;
  std::vector<std::string> chips;

  /// Adds the case's strings and chip.
  void learn(const Case& c);
};

/// What the integers of an attribute or a constant mean, as far as its name and type tell.
enum class Role { number, axis, dtype, flag };

/// The inputs that an operator can be given.
struct Domain {
  /// A model narrows the signature to what both allow, and adds the words of its examples.
  Domain(const Signature& declared, const reference::Model* model, Vocabulary named = {});

  /// Whether its cases go on to tiling.
  bool tiles() const { return !tiled_chips.empty(); }

  Signature signature;
  Vocabulary vocabulary;
  std::vector<Role> input_roles;
  std::vector<Role> attribute_roles;
  /// Only a model can say what an operator should do with no instance of its first list.
  bool has_model = false;
  /// It looks for `->` in a string.
  bool takes_equations = false;
  /// The strings of the vocabulary that have no letter or digit.
  std::vector<std::string> separators;
  std::vector<std::string> tiled_chips;
};

}  // namespace infercheck::properties
