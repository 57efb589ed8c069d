#pragma once

#include "properties/laws/report.h"

// The function that tests each law, and when it is called. A law that has none does not compile.
namespace infercheck::properties {

class IdentityTrial;

// single_answer.cpp
void report_crash(Trial& trial, const Case& c, const Outcome& outcome);
void check_no_crash(Trial& trial);
void check_well_formed(Trial& trial);
bool check_output_is_well_formed(Trial& trial, std::size_t index);
void check_in_bounds(Trial& trial);
void check_declared_data(Trial& trial);
void check_static_shape(Trial& trial);
// dtypes.cpp
void check_dtype(Trial& trial);
// arithmetic.cpp
void check_narrowing(Trial& trial);
void check_wraparound(Trial& trial);
void check_initialised(Trial& trial);
bool is_uninitialised(std::int64_t dim);
// effects.cpp
void check_read_only(Trial& trial);
void check_logged_error(Trial& trial);
// conventions.cpp
void check_negative_axis(Trial& trial);
void check_empty_broadcast(Trial& trial);
// reruns.cpp
void check_run_time(Trial& trial);
void check_deterministic(Trial& trial);
// unknowns.cpp
void check_accepts_unknown(Trial& trial);
bool check_sound(Trial& trial, std::size_t index);
bool check_range(Trial& trial, std::size_t index);
// against_model.cpp
void check_reference(Trial& trial);
void check_rejects_invalid(Trial& trial);
void check_precise(Trial& trial);
// tiling.cpp
void check_block_dim(Trial& trial);
void check_tiling_key(Trial& trial);
void check_tiling_data(Trial& trial);
void check_tiling_size(Trial& trial);
// tiling_agreement.cpp
void check_other_outputs(Trial& trial);
void check_other_calls(Trial& trial);
// identities.cpp
void broadcast_is_commutative(IdentityTrial& op);
void broadcast_is_associative(IdentityTrial& op);
void broadcast_with_scalar_keeps_shape(IdentityTrial& op);
void concat_sums_joined_dim(IdentityTrial& op);
void concat_ignores_order(IdentityTrial& op);
void negative_axis_is_alias(IdentityTrial& op);
void unknown_rank_propagates(IdentityTrial& op);

/// What has just happened in a trial.
enum Stage : unsigned {
  kCrashed = 1U << 0,
  kStaticRefused = 1U << 1,
  kStaticAccepted = 1U << 2,
  /// The twin was accepted, and no model calls it invalid.
  kVariantRefused = 1U << 3,
  /// The same, and every output passed kOutputChecks.
  kVariantAccepted = 1U << 4,
  kOnlyVariantAccepted = 1U << 5,
  kTilingRefused = 1U << 6,
  kTilingAccepted = 1U << 7,
};

template <typename Function>
struct Check {
  Law law;
  Function* function;
  unsigned stages = 0;
};

inline constexpr auto kChecks = std::to_array<Check<void(Trial&)>>({
    {Law::no_crash, check_no_crash, kCrashed},
    {Law::accepts_unknown, check_accepts_unknown, kVariantRefused},
    {Law::declared_data, check_declared_data, kStaticRefused | kStaticAccepted},
    {Law::in_bounds, check_in_bounds, kStaticRefused | kStaticAccepted | kVariantAccepted},
    {Law::deterministic, check_deterministic, kStaticRefused | kStaticAccepted | kTilingAccepted},
    {Law::reference, check_reference, kStaticRefused | kStaticAccepted},
    {Law::well_formed, check_well_formed, kStaticAccepted},
    {Law::static_shape, check_static_shape, kStaticAccepted},
    {Law::dtype, check_dtype, kStaticAccepted},
    {Law::narrowing, check_narrowing, kStaticAccepted},
    {Law::wraparound, check_wraparound, kStaticAccepted},
    {Law::initialised, check_initialised,
     kStaticRefused | kStaticAccepted | kVariantRefused | kVariantAccepted},
    {Law::read_only, check_read_only, kStaticRefused | kStaticAccepted | kVariantAccepted},
    {Law::logged_error, check_logged_error, kStaticAccepted | kVariantAccepted | kTilingAccepted},
    {Law::run_time, check_run_time, kStaticAccepted},
    {Law::negative_axis, check_negative_axis, kStaticAccepted},
    {Law::empty_broadcast, check_empty_broadcast, kStaticAccepted},
    {Law::rejects_invalid, check_rejects_invalid, kStaticAccepted},
    {Law::precise, check_precise, kVariantAccepted | kOnlyVariantAccepted},
    {Law::block_dim, check_block_dim, kTilingAccepted},
    {Law::tiling_key, check_tiling_key, kTilingAccepted},
    {Law::tiling_data, check_tiling_data, kTilingAccepted},
    {Law::tiling_size, check_tiling_size, kTilingAccepted},
    {Law::tiling_agrees, check_other_outputs, kTilingRefused},
    {Law::tiling_agrees, check_other_calls, kTilingAccepted},
});

/// For each output of an accepted variant. False ends its trial: outputs usually share their dims and their
/// fault, so the first that is wrong stands for the rest.
inline constexpr auto kOutputChecks = std::to_array<Check<bool(Trial&, std::size_t)>>({
    {Law::well_formed, check_output_is_well_formed},
    {Law::sound, check_sound},
    {Law::range, check_range},
});

/// For an accepted case that the model calls valid, where the model claims the law.
inline constexpr auto kIdentities = std::to_array<Check<void(IdentityTrial&)>>({
    {Law::commutative, broadcast_is_commutative},
    {Law::associative, broadcast_is_associative},
    {Law::identity, broadcast_with_scalar_keeps_shape},
    {Law::concat_sum, concat_sums_joined_dim},
    {Law::concat_order, concat_ignores_order},
    {Law::axis_alias, negative_axis_is_alias},
    {Law::unknown_rank, unknown_rank_propagates},
});

static_assert(std::ranges::all_of(kLaws,
                                  [](const LawInfo& row) {
                                    const auto is_in = [&](const auto& checks) {
                                      return std::ranges::any_of(
                                          checks, [&](const auto& check) { return check.law == row.law; });
                                    };
                                    return row.needs == Needs::claim
                                               ? is_in(kIdentities)
                                               : row.needs == Needs::tree || is_in(kChecks) ||
                                                     is_in(kOutputChecks);
                                  }),
              "a law in core/law.h has no check");

}  // namespace infercheck::properties
