#pragma once

#include <memory>

#include "reference/engine/declaration.h"

namespace infercheck::reference {

/// The model of one member of a family. `bound` is the signature that its cases follow.
std::unique_ptr<Model> make_rule_model(const Family& family, const Declaration& declared, Signature bound);

}  // namespace infercheck::reference
