#pragma once

#include <cstdint>

#include "core/case.h"
#include "core/signature.h"

namespace infercheck::properties {

/// Generated constants and lists stop here, far above what a shape rule reads.
inline constexpr std::size_t kMaxGeneratedValues = 128;
inline constexpr std::size_t kMaxGeneratedInstances = 64;

/// One integer of a static case that a function can observe. That of a float is its whole part.
struct Field {
  enum class Kind {
    dim,
    value,
    attribute,
    real_value,
    real_attribute,
    rank,
    size,
    length,
    count,
    dtype,
    format,
    output_count
  };

  Kind kind = Kind::dim;
  /// The input, or the attribute or output.
  std::uint32_t port = 0;
  std::uint32_t instance = 0;
  std::uint32_t index = 0;
  std::int64_t value = 0;

  /// Setting a number or a real leaves the other fields in place.
  bool is_number() const { return kind == Kind::dim || kind == Kind::value || kind == Kind::attribute; }
  bool is_real() const { return kind == Kind::real_value || kind == Kind::real_attribute; }
};

void list_fields(const Signature& signature, const Case& c, List<Field>& fields);

/// False, changing nothing, if the field cannot take the value. Call settle() after a series of changes.
bool set_field(const Signature& signature, Case& c, const Field& field, std::int64_t value);

/// Makes every data-dependent input a constant, and gives each constant one value for each element, which
/// its dtype can hold.
void settle(const Signature& signature, Case& c);

template <typename CaseT, typename Visit>
void for_each_tensor(CaseT& c, Visit visit) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    for (std::size_t instance = 0; instance < c.inputs[port].size(); ++instance) {
      visit(c.inputs[port][instance], port, instance);
    }
  }
}

template <typename Test>
bool has_tensor(const Case& c, Test test) {
  return std::ranges::any_of(
      c.inputs, [&](const List<Tensor>& instances) { return std::ranges::any_of(instances, test); });
}

std::size_t top_rank(const Case& c);

/// Each known dim of the inputs that are no constants, where it is below 2^31.
void double_dims(Case& c);

/// Without what only the run time has: a number of runs, and storage formats.
Case at_compile_time(Case c);

/// Whether an input of this shape is left without values, as is one with unknown dims.
bool has_too_many_values(const Shape& shape);

bool is_list(AttributeType type);

}  // namespace infercheck::properties
