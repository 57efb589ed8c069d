#pragma once

#include <optional>
#include <string>

#include "core/finding.h"
#include "core/text/parse.h"
#include "reference/model.h"

namespace infercheck::reference {

/// What a model says of a stored case.
struct ModelAnswer {
  /// The outputs, `reject:` and the constraints that it breaks, `valid` or `unspecified`.
  std::string text;
  /// The case expects something else.
  std::optional<Finding> fault;
  /// There is nothing to compare: the model leaves the answer open, or the case expects none.
  bool unchecked = false;
  bool dtype_unchecked = false;
};

ModelAnswer ask_model(Model& model, const ParsedCase& parsed);

}  // namespace infercheck::reference
