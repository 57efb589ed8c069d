// What the mixture-of-experts rules share.
//
// A case that names no chip runs on Atlas A2, so a mode that only Ascend 950 has is a limit on every chip.
#pragma once

#include "reference/models/choices.h"
#include "reference/models/indexing.h"

namespace infercheck::reference::moe {

inline constexpr std::int64_t kMostExpertsPerToken = 512;
inline constexpr std::int64_t kMostRoutedExperts = 10240;

/// Several aclnn pages allow empty tensors, but none says that the graph operator is given them.
inline constexpr Clause kPlain = device("L1", "Each input has the format ND and is not empty");
inline constexpr Clause kOneDType = device("L2", "The floating-point inputs have one dtype");

/// Stands in for a statement about the dims of an unknown rank, which would fork.
inline Condition undecided() { return Dim::unknown(0, 1) == 1; }

inline void limit_plain(Call& call, const Operand& input) {
  if (!input.present()) return;
  call.require("L1", input.format() == Format::nd, input.rank().known() ? input.all_positive() : undecided());
}

inline void limit_plain(Call& call, std::initializer_list<Name> ports) {
  for (const Name port : ports) limit_plain(call, call.input(port));
}

/// The first input's dtype, or none if another that is present differs.
inline std::optional<DType> shared_dtype(Call& call, std::initializer_list<Name> ports) {
  const DType dtype = call.input(*ports.begin()).dtype();
  const bool same = std::ranges::all_of(ports, [&](Name port) {
    const Operand& input = call.input(port);
    return !input.present() || input.dtype() == dtype;
  });
  return call.require("L2", same) ? std::optional(dtype) : std::nullopt;
}

/// The input at a port, once it is required to have this rank.
inline const Operand& ranked(Call& call, Name label, Name port, std::int64_t rank) {
  const Operand& input = call.input(port);
  insist(call, label, input.rank() == rank);
  return input;
}

/// An absent input passes.
inline void require_shape(Call& call, Name label, Name port, Dims shape) {
  if (call.input(port).present()) insist(call, label, ranked(call, label, port, shape.size()) == shape);
}

/// Unlike `==`, this does not fork on an unknown rank, which would be exponential over a list.
inline Condition has_shape(Dims dims, Dims shape) {
  if (dims.rank().known()) return dims == shape;
  return both(dims.rank() == shape.size(), undecided());
}

/// How many tokens a list of routes serves, at `top_k` routes for each.
inline Dim count_tokens(Call& call, Name label, Dim routes, Dim top_k) {
  insist(call, label, top_k >= 1);
  insist(call, label, routes.multiple_of(top_k));
  return routes / top_k;
}

/// No permutation supports padded_mode, and the documents give its shapes only in part.
inline void expect_unpadded(Call& call) {
  if (call.integer("padded_mode") != 0) call.unspecified();
}

/// The rows that remain when a positive `limit` caps them.
inline Dim capped(Dim rows, std::int64_t limit) { return limit > 0 ? min(rows, limit) : rows; }

}  // namespace infercheck::reference::moe
