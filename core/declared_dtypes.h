#pragma once

#include <optional>

#include "core/signature.h"

// What an operator's declarations say of its output dtypes, given its inputs.
namespace infercheck {

/// As the engine's `Promote`. Undefined for a pair that it has no answer for.
DType promote(DType a, DType b);

/// Whether DATATYPE clauses say where every output's dtype comes from.
bool has_dtype_rules(const Signature& signature);

/// What they give one instance of a port that has a symbol. Nothing if the case does not fit them.
std::optional<DType> evaluate_dtype_rule(const Signature& signature, const Case& c, const Port& port,
                                         std::size_t instance);

/// Whether the declarations allow these input dtypes together.
bool has_legal_dtypes(const Signature& signature, const Case& c);

/// What they allow an output for these inputs. Empty if they do not say.
DTypeSet allowed_dtypes(const Signature& signature, const Case& c, std::size_t port,
                        bool chosen_by_attribute);

}  // namespace infercheck
