#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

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
  declared_data,
  deterministic,
  dtype,
  range,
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
  expectation,
  allowance,
  checked,
};

struct LawInfo {
  Law law;
  std::string_view name;
  /// What holds when the law is kept.
  std::string_view statement;
};

/// In the order of Law.
inline constexpr std::array kLaws = std::to_array<LawInfo>({
    {Law::no_crash, "no-crash", "No signal, sanitizer report, escaped exception or hang"},
    {Law::well_formed, "well-formed",
     "A successful answer is a legal shape, and every required output is written"},
    {Law::sound, "sound", "Hiding dims, a rank or a constant gives an answer that covers the static one"},
    {Law::accepts_unknown, "accepts-unknown", "Hiding part of an accepted case does not get it rejected"},
    {Law::in_bounds, "in-bounds",
     "The answer does not depend on data past a rank, an attribute or a constant"},
    {Law::narrowing, "narrowing", "No 64-bit size or attribute is cut to 32 bits on its way to an output"},
    {Law::declared_data, "declared-data", "Values are read only from inputs that InputsDataDependency lists"},
    {Law::deterministic, "deterministic", "The answer does not depend on earlier calls or on the log level"},
    {Law::dtype, "dtype", "Legal input dtypes give declared output dtypes"},
    {Law::range, "range", "An inferred range holds every shape that the input ranges can give"},
    {Law::reference, "reference", "A valid case gets the model's answer"},
    {Law::rejects_invalid, "rejects-invalid", "A case that breaks a semantic constraint is rejected"},
    {Law::precise, "precise", "The answer says as much as the model's"},
    {Law::commutative, "commutative", "Swapping the operands does not change the shape"},
    {Law::associative, "associative", "Regrouping three operands does not change the shape"},
    {Law::identity, "identity", "Broadcasting with a scalar keeps the shape"},
    {Law::concat_sum, "concat-sum", "The joined dim is the sum of the inputs' dims"},
    {Law::concat_order, "concat-order", "Reordering the joined inputs does not change the shape"},
    {Law::axis_alias, "axis-alias", "An axis and its negative form give the same shape"},
    {Law::unknown_rank, "unknown-rank", "Inputs of unknown rank give an output of unknown rank"},
    {Law::expectation, "expectation", "A stored case gets the answer that its file expects"},
    {Law::allowance, "allowance", "Every allowance in infercheck.toml matches a finding"},
    {Law::checked, "checked", "The operator builds, has a signature and accepts some case"},
});

constexpr const LawInfo& info(Law law) { return kLaws[static_cast<std::size_t>(law)]; }
constexpr std::string_view name_of(Law law) { return info(law).name; }

constexpr std::optional<Law> parse_law(std::string_view name) {
  for (const LawInfo& entry : kLaws) {
    if (entry.name == name) return entry.law;
  }
  return std::nullopt;
}

constexpr std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"note", "warning", "error"};
  return kNames[static_cast<std::size_t>(severity)];
}

}  // namespace infercheck
