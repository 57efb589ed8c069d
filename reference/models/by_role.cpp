#include "by_role.h"

namespace infercheck::reference::by_role {

void require_plain(Call& call, Name label, const Operand& operand, std::int64_t least_rank) {
  constexpr std::int64_t kHighestRank = 8;
  call.require(label, operand.format() == Format::nd, operand.rank().within(least_rank, kHighestRank));
  if (operand.rank().known()) call.require(label, operand.all_positive());
}

std::optional<DType> common_dtype(Call& call, Name label, const Roles& roles) {
  const DType dtype = call.input(roles.typed[0]).dtype();
  bool same = true;
  for_each_operand(call, roles.typed, [&](const Operand& operand) { same &= operand.dtype() == dtype; });
  return call.require(label, same) ? std::optional(dtype) : std::nullopt;
}

void expect_scalars(Call& call, Name label, const Roles& roles, std::int64_t usual_rank) {
  bool all_scalars = true;
  for_each_operand(call, roles.main, [&](const Operand& x) { all_scalars &= (x.rank() == 0).certain(); });
  for_each_operand(call, roles.scalars, [&](const Operand& scalar) {
    // Side inputs count as [1], and whether that makes [1] of operands of [] is not documented.
    if (all_scalars) call.unspecified();
    if (certainly_differ(scalar, {}) && certainly_differ(scalar, {1})) call.unspecified();
    call.require(label, scalar.format() == Format::nd, scalar.rank() == usual_rank);
  });
}

void require_single_elements(Call& call, Name label, const Roles& roles) {
  for_each_operand(call, roles.scalars, [&](const Operand& scalar) {
    call.require(label, scalar.rank().known() ? scalar.all_within(1, 1) : Condition(true));
  });
}

bool certainly_differ(Dims a, Dims b) { return a.rank().known() && b.rank().known() && !(a == b).possible(); }

void write_results(Call& call, const Roles& roles, Dims shape, std::optional<DType> dtype) {
  for (const Roles::Result& result : roles.results) {
    call.output(result.port, shape, result.untyped || result.dtype ? result.dtype : dtype);
  }
}

Dims require_equal(Call& call, Name label, const Roles& roles) {
  // Starting from a known rank spares a fork over every rank.
  const Operand* shape = &call.input(roles.main[0]);
  for_each_operand(call, roles.main, [&](const Operand& operand) {
    if (!shape->rank().known() && operand.rank().known()) shape = &operand;
  });
  call.require(label, true);
  if (!shape->rank().known()) return *shape;
  for_each_operand(call, roles.main, [&](const Operand& operand) {
    if (call.require(label, operand.rank() == shape->rank())) call.require(label, operand == *shape);
  });
  return *shape;
}

Dims main_shape(Call& call, Name label, const Roles& roles) {
  return roles.main.size() == 1 ? Dims(call.input(roles.main[0])) : require_equal(call, label, roles);
}

Dims expect_equal(Call& call, const Roles& roles) {
  const Operand& first = call.input(roles.main[0]);
  for_each_operand(call, roles.main, [&](const Operand& operand) {
    if (certainly_differ(first, operand)) call.unspecified();
  });
  return first;
}

}  // namespace infercheck::reference::by_role
