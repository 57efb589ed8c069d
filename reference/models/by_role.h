#pragma once

#include "reference/family.h"

// What the rules of the element-wise families share.
namespace infercheck::reference::by_role {

constexpr Clause one_dtype(std::string_view label) { return device(label, "The operands have one dtype"); }
constexpr Clause plain_tensors(std::string_view label) {
  return device(label, "Each operand has format ND and 1 to 8 dims, and is not empty");
}
constexpr Clause one_shape(std::string_view label) { return semantic(label, "The operands have one shape"); }
constexpr Clause broadcastable(std::string_view label) {
  return semantic(label, "Aligned from the right, the inputs' dims are equal or one of them is 1");
}
constexpr Clause single_elements(std::string_view label) {
  return semantic(label, "Each scalar input holds one element");
}

/// Calls `visit` with each instance of each of the ports.
template <typename Visit>
void for_each_operand(Call& call, const std::vector<int>& ports, Visit visit) {
  for (const int port : ports) {
    for (const Operand& operand : call.inputs(port)) visit(operand);
  }
}

/// A rule, for a member whose first operand has a lower limit on its rank than the family's, labelled L1.
template <auto kRule, std::int64_t kHighestRank>
void up_to_rank(Call& call, const Roles& roles) {
  call.require("L1", call.input(roles.main[0]).rank() <= kHighestRank);
  kRule(call, roles);
}

/// The documentation promises no more than ND tensors of up to 8 dims that hold data.
void require_plain(Call& call, Name label, const Operand& operand, std::int64_t least_rank = 1);

/// The dtype of the typed inputs, once they are required to have one.
std::optional<DType> common_dtype(Call& call, Name label, const Roles& roles);

/// Leaves a case unspecified if a side input has any shape but [] or [1]. A function may refuse the one that
/// is not of the usual rank.
void expect_scalars(Call& call, Name label, const Roles& roles, std::int64_t usual_rank = 1);

/// For members whose documentation calls every side input a scalar. It comes before `expect_scalars`, which
/// then leaves only shapes such as [1,1] unspecified.
void require_single_elements(Call& call, Name label, const Roles& roles);

/// Never forks, and so is false for an unknown rank.
bool certainly_differ(Dims a, Dims b);

/// Gives every output that is not open one instance.
void write_results(Call& call, const Roles& roles, Dims shape, std::optional<DType> dtype);

/// Requires that the main inputs have one shape, and gives it.
Dims require_equal(Call& call, Name label, const Roles& roles);

/// The same, but a member with one main input need not declare the constraint.
Dims main_shape(Call& call, Name label, const Roles& roles);

/// The first main input's shape. Where another differs, the case is unspecified.
Dims expect_equal(Call& call, const Roles& roles);

}  // namespace infercheck::reference::by_role
