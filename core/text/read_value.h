#pragma once

#include <string_view>

#include "core/case.h"
#include "core/outcome.h"
#include "core/signature.h"
#include "core/text/scanner.h"

// The values that a case is made of. Each function fills an object that is still empty.
namespace infercheck {

/// Whether a dtype and a `[` come next.
bool at_tensor(Scanner in);

DType read_dtype(Scanner& in);
Format read_format(Scanner& in);
void read_tensor(Scanner& in, Tensor& tensor);
void read_attribute(Scanner& in, AttributeType type, Attribute& value);

/// Unlike an input, an output may be malformed: it stands for whatever a function answers.
void read_output(Scanner& in, Output& output);

/// Fails at the next token if a list that holds `count` things has no room for another.
void require_room(Scanner& in, std::size_t count, std::size_t limit, std::string_view things);

}  // namespace infercheck
