#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

// The laws, and everything that other code needs to know about each. Code asks this table for a trait, and
// keeps no list of laws of its own.
namespace infercheck {

/// Ordered by weight.
enum class Severity { note, warning, error };

enum class Law {
  no_crash,
  well_formed,
  sound,
  accepts_unknown,
  in_bounds,
  narrowing,
  wraparound,
  initialised,
  declared_data,
  read_only,
  logged_error,
  deterministic,
  shared_state,
  run_time,
  negative_axis,
  empty_broadcast,
  dtype,
  range,
  static_shape,
  reference,
  rejects_invalid,
  precise,
  commutative,
  associative,
  identity,
  concat_sum,
  concat_order,
  axis_alias,
  unknown_rank,
  block_dim,
  tiling_key,
  tiling_data,
  tiling_size,
  tiling_agrees,
  declaration,
  expectation,
  unchanged,
  allowance,
  checked,  ///< Stays last.
};

/// What a law needs besides the shape function.
enum class Needs {
  nothing,
  dtype_function,
  tiling_function,
  model,
  claim,  ///< An identity: the model must claim it.
  tree,   ///< It is about a tree's files, its history or a whole run, and no case alone can break it.
};

enum Trait : unsigned {
  /// Breaking it proves a fault only if the static case can be believed.
  kNeedsTrust = 1U << 0,
  /// One line can be wrong about one hidden input and right about another, so the input is part of the cause.
  kBlamesInput = 1U << 1,
  /// It takes the model's word for the answer.
  kRestsOnModel = 1U << 2,
  /// A warning becomes an error if every accepted case breaks it.
  kPromotable = 1U << 3,
  /// Only one answer is right, so a saved witness states it.
  kStatesAnswer = 1U << 4,
  /// A dtype or range function can break it, and those often have a file of their own.
  kReachesCompanions = 1U << 5,
  /// It says that the very answer is wrong, so a change that stops breaking it is a fix.
  kFaultsAnswer = 1U << 6,
  /// The fault itself can make an answer look absurd, so its witness is believed by its inputs alone.
  kSpoilsAnswer = 1U << 7,
};

/// The urgency of a law that real networks seldom meet.
inline constexpr int kNotUrgent = 99;

struct LawInfo {
  Law law;
  std::string_view name;
  /// Unless a rule in properties/verdict/severity.cpp says otherwise.
  Severity usual_severity;
  Needs needs;
  unsigned traits;
  /// Reports show the lower first.
  int urgency;
  /// What holds when the law is kept.
  std::string_view statement;
};

inline constexpr auto kLaws = [] {
  using enum Severity;
  constexpr unsigned kOfUnknowns = kNeedsTrust | kBlamesInput | kFaultsAnswer;
  constexpr unsigned kIdentity = kNeedsTrust | kRestsOnModel;
  return std::to_array<LawInfo>({
      {Law::no_crash, "no-crash", error, Needs::nothing, kReachesCompanions | kFaultsAnswer, 5,
       "No signal, sanitizer report, escaped exception or hang"},
      {Law::well_formed, "well-formed", error, Needs::nothing, kOfUnknowns | kPromotable, 4,
       "A successful answer is a legal shape, and every required output is written"},
      {Law::sound, "sound", error, Needs::nothing, kOfUnknowns, 2,
       "Hiding dims, a rank or a constant gives an answer that covers the static one"},
      {Law::accepts_unknown, "accepts-unknown", warning, Needs::nothing, kOfUnknowns, 6,
       "Hiding part of an accepted case does not get it rejected"},
      {Law::in_bounds, "in-bounds", error, Needs::nothing, kOfUnknowns | kPromotable, kNotUrgent,
       "The answer does not depend on data past a rank, an attribute or a constant"},
      {Law::narrowing, "narrowing", warning, Needs::nothing, kNeedsTrust, kNotUrgent,
       "No 64-bit size or attribute is cut to 32 bits on its way to an output"},
      {Law::wraparound, "wraparound", error, Needs::nothing, kNeedsTrust | kSpoilsAnswer | kFaultsAnswer, 11,
       "Small inputs do not give a huge dim through unsigned arithmetic"},
      {Law::initialised, "initialised", error, Needs::nothing,
       kNeedsTrust | kSpoilsAnswer | kReachesCompanions | kFaultsAnswer, 5,
       "No uninitialised variable decides a branch or reaches an answer"},
      {Law::declared_data, "declared-data", warning, Needs::nothing, 0, kNotUrgent,
       "Values are read only from inputs that InputsDataDependency lists"},
      {Law::read_only, "read-only", error, Needs::nothing, 0, 9,
       "A function leaves its inputs and attributes as they were"},
      {Law::logged_error, "logged-error", error, Needs::nothing, kNeedsTrust | kReachesCompanions, 12,
       "A function that logs an error does not succeed"},
      {Law::deterministic, "deterministic", error, Needs::nothing, 0, 9,
       "The answer does not depend on earlier calls or on the log level"},
      {Law::shared_state, "shared-state", warning, Needs::tree, kReachesCompanions, kNotUrgent,
       "A call writes no static variable without a lock"},
      {Law::run_time, "run-time", error, Needs::nothing, kNeedsTrust, 3,
       "Executing the node gives the shapes that compiling it gave"},
      {Law::negative_axis, "negative-axis", error, Needs::nothing, kNeedsTrust | kFaultsAnswer, 3,
       "A negative axis is refused, or counts from the end"},
      {Law::empty_broadcast, "empty-broadcast", error, Needs::nothing, kNeedsTrust | kFaultsAnswer, 11,
       "Where dims broadcast, 0 against 1 gives 0"},
      {Law::dtype, "dtype", error, Needs::dtype_function, kNeedsTrust | kReachesCompanions | kFaultsAnswer, 7,
       "Legal input dtypes give declared output dtypes"},
      {Law::range, "range", error, Needs::nothing, kNeedsTrust | kReachesCompanions | kFaultsAnswer, 8,
       "An inferred range holds every shape that the input ranges can give"},
      {Law::static_shape, "static-shape", warning, Needs::nothing, kRestsOnModel | kFaultsAnswer, 10,
       "A case with nothing unknown gets an answer with nothing unknown"},
      {Law::reference, "reference", error, Needs::model,
       kRestsOnModel | kStatesAnswer | kReachesCompanions | kFaultsAnswer, 3,
       "A valid case gets the model's answer"},
      {Law::rejects_invalid, "rejects-invalid", warning, Needs::model, kStatesAnswer | kFaultsAnswer,
       kNotUrgent, "A case that breaks a semantic constraint is rejected"},
      {Law::precise, "precise", note, Needs::model, 0, kNotUrgent, "The answer says as much as the model's"},
      {Law::commutative, "commutative", error, Needs::claim, kIdentity, kNotUrgent,
       "Swapping the operands does not change the shape"},
      {Law::associative, "associative", error, Needs::claim, kIdentity, kNotUrgent,
       "Regrouping three operands does not change the shape"},
      {Law::identity, "identity", error, Needs::claim, kIdentity, kNotUrgent,
       "Broadcasting with a scalar keeps the shape"},
      {Law::concat_sum, "concat-sum", error, Needs::claim, kIdentity, kNotUrgent,
       "The joined dim is the sum of the inputs' dims"},
      {Law::concat_order, "concat-order", error, Needs::claim, kIdentity, kNotUrgent,
       "Reordering the joined inputs does not change the shape"},
      {Law::axis_alias, "axis-alias", error, Needs::claim, kIdentity, kNotUrgent,
       "An axis and its negative form give the same shape"},
      {Law::unknown_rank, "unknown-rank", error, Needs::claim, kIdentity, kNotUrgent,
       "Inputs of unknown rank give an output of unknown rank"},
      {Law::block_dim, "block-dim", error, Needs::tiling_function, kFaultsAnswer, 5,
       "Tiling that succeeds asks for 1 to 65,535 blocks"},
      {Law::tiling_key, "tiling-key", error, Needs::tiling_function, kFaultsAnswer, 4,
       "The tiling key has a kernel"},
      {Law::tiling_data, "tiling-data", error, Needs::tiling_function, kFaultsAnswer, 6,
       "Tiling that succeeds sets its data and the size of each workspace"},
      {Law::tiling_size, "tiling-size", error, Needs::tiling_function, kFaultsAnswer, 11,
       "No size wraps, or is cut to 32 bits, in tiling"},
      {Law::tiling_agrees, "tiling-agrees", error, Needs::tiling_function, 0, 3,
       "Tiling accepts the outputs that inference gives, and a call however it is made"},
      {Law::declaration, "declaration", warning, Needs::tree, kReachesCompanions, kNotUrgent,
       "The REG_OP, the OpDef and the dtype function agree"},
      {Law::expectation, "expectation", error, Needs::tree, kStatesAnswer, 1,
       "A stored case gets the answer that its file expects"},
      {Law::unchanged, "unchanged", error, Needs::tree, kNeedsTrust, 1,
       "A change leaves the base revision's answers as they were, unless a case says otherwise"},
      {Law::allowance, "allowance", warning, Needs::tree, 0, kNotUrgent,
       "Every allowance in infercheck.toml matches a finding"},
      {Law::checked, "checked", error, Needs::tree, 0, kNotUrgent,
       "The operator builds, has a signature and accepts some case"},
  });
}();

static_assert(
    [] {
      std::size_t index = 0;
      for (const LawInfo& row : kLaws) index += static_cast<std::size_t>(row.law) == index ? 1 : kLaws.size();
      return index == static_cast<std::size_t>(Law::checked) + 1;
    }(),
    "kLaws needs one row for each Law, in the same order");

constexpr const LawInfo& info(Law law) { return kLaws[static_cast<std::size_t>(law)]; }
constexpr std::string_view name_of(Law law) { return info(law).name; }
constexpr bool has_trait(Law law, Trait trait) { return (info(law).traits & trait) != 0; }

constexpr std::optional<Law> parse_law(std::string_view name) {
  for (const LawInfo& entry : kLaws) {
    if (entry.name == name) return entry.law;
  }
  return std::nullopt;
}

inline constexpr std::array<std::string_view, 3> kSeverityNames{"note", "warning", "error"};
constexpr std::string_view name_of(Severity severity) { return kSeverityNames[static_cast<int>(severity)]; }

}  // namespace infercheck
