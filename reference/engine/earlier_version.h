#pragma once

#include <memory>

#include "reference/model.h"

// CANN extends an operator by adding attributes at the end, whose defaults keep its earlier meaning. So one
// model also serves the versions that lack them.
namespace infercheck::reference {

/// The operator's signature, followed by those of the model's later attributes that have defaults.
Signature with_later_attributes(Signature actual, const Signature& declared);

/// The model for an operator that has only its first `attribute_count` attributes. Null if the examples that
/// leave the others at their defaults do not meet every constraint: the operator is then too different.
std::unique_ptr<Model> serve_earlier_version(std::unique_ptr<Model> model, std::size_t attribute_count);

}  // namespace infercheck::reference
