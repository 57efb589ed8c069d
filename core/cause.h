#pragma once

#include <compare>
#include <string>

#include "core/law.h"

namespace infercheck {

/// The way in which a law is broken, for the laws that have several.
enum class Aspect {
  none,
  excess_rank,
  dim_unwritten,
  unwritten,
  negative_dim,
  overread,
  log_level,
  earlier_calls,
  dtype_unset,
  rejection,
  wrong_shape,
  wrong_dtype,
  no_completion,
  failed_test,
  dims_dropped,
  product,
  leftover_outputs,
  stray_slot,
  storage_shape,
  unsized,
  bounds,
  other_rank,
  known_dim,
  loose_range,
  other_order,
  other_members,
  other_spelling,
  never_given,
  no_dtypes,
  data_unset,
  workspace_unset,
  no_workspace,
  other_outputs,
  no_compile_info,
  scalars,
  // Why an operator is not fully checked.
  compile,
  link,
  load,
  host_gap,
  died_between_calls,
  nothing_accepted,
  unreached,
  machine,  ///< It is reported as a problem of the run, never as a finding.
  test_not_run,
  slow,
  not_tiled,     ///< Its tiling needs something that is absent.
  tiling_build,  ///< Its tiling does not build or load.
  never_tiled,
  not_fuzzed,
  not_compared,
};

/// What has to be hidden for a fault to show.
struct Culprit {
  enum class Kind { none, values, dim, rank, several };

  Kind kind = Kind::none;
  /// Empty for `none` and `several`.
  std::string input;

  auto operator<=>(const Culprit&) const = default;
};

/// What is wrong, apart from where.
struct Cause {
  Law law = Law::checked;
  Aspect aspect = Aspect::none;
  /// A port, an attribute, a constraint's label, a stored case, or the kind of a crash or a difference.
  std::string subject;
  Culprit culprit;

  auto operator<=>(const Cause&) const = default;
};

/// Equal, apart from what depends on the seed: which input gets the blame if one blames several, and what a
/// stray access hits.
bool may_be_same(const Cause& a, const Cause& b);

/// `an unknown dim in x`.
std::string to_text(const Culprit& culprit);

/// A cause as reports and baselines store it beside its law. Ids hash this text, so it must not change.
std::string detail_of(const Cause& cause);
/// Undoes detail_of. Any other text becomes the subject, and so prints as it was.
Cause parse_cause(Law law, std::string_view detail);

}  // namespace infercheck
