#pragma once

#include <string>

#include "core/signature.h"

// How a model's own signature, `declared`, is fitted to an operator's.
namespace infercheck::reference {

/// Why the model cannot serve the operator, or nothing if it can.
std::string find_mismatch(const Signature& declared, const Signature& actual);

/// The same, if names do not matter.
std::string find_misfit(Signature declared, const Signature& actual);

/// The operator's signature, less the cases that the model does not allow.
Signature narrow_signature(const Signature& declared, const Signature& actual);

/// Whether CANN uses an attribute only to tune a kernel. It means that on every operator that has it.
bool is_kernel_hint(const AttributeSpec& spec);

/// Whether the inputs' dtypes are a combination that the operator's OpDef lists, if it lists any.
bool has_listed_dtypes(const Case& c, const Signature& bound);

/// Rewrites a case of the model's own signature for the narrowed one. False if it cannot fit.
bool fit_example(Case& example, const Signature& bound);

}  // namespace infercheck::reference
