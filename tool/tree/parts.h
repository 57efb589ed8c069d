#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/tree/file_index.h"

namespace infercheck::tree {

/// Something that a file says about an operator.
struct Part {
  enum class Kind {
    shape,       ///< Registers its shape function.
    companion,   ///< Registers something else that inference uses.
    definition,  ///< Its OpDef.
    proto,       ///< Its REG_OP declaration.
    legacy,      ///< Registers a shape function of the older graph API.
  };

  Kind kind;
  std::string op;
  std::string file;
  int line = 0;
  bool has_dtype_function = false;
  std::string proto_text;
};

/// Whether the file's name suggests registrations or declarations.
bool is_named_like_a_part(std::string_view file);

/// Whether a source is written against our models' headers.
bool is_model(std::string_view text);

/// The parts in a file with these bytes. The index finds the headers whose macros it uses.
std::vector<Part> find_parts(const std::string& file, std::string bytes, FileIndex& index);

}  // namespace infercheck::tree
