#pragma once

#include <span>
#include <vector>

#include "core/outcome.h"
#include "host/runtime/probes.h"
#include "properties/generate/fields.h"
#include "properties/generate/generator.h"

namespace infercheck::properties {

/// Changes a static case a little, into another that fits the signature. Many changes are made to all
/// inputs at once, so that an accepted case tends to stay accepted.
class Mutator {
 public:
  Mutator(const Domain& domain, Random& random);

  void mutate(Case& c);

  /// Takes one input or attribute from another case.
  void cross(Case& c, const Case& other);

  /// Tries to turn one of the comparisons that a run of this case made the other way, by finding its operand
  /// among the case's fields. This is how an exact size or an agreement of five inputs is reached.
  bool steer(Case& c, std::span<const host::Comparison> comparisons);

  /// Spends more changes on the hidden inputs that a function turns out to read.
  void notice(const Outcome& outcome);

 private:
  using Change = void (Mutator::*)(Case&);
  struct Place {
    Tensor* tensor = nullptr;
    std::size_t port = 0;
  };

  void offer(Change change, std::size_t weight);
  Place any_place(Case& c);
  bool steer_field(Case& c, std::int64_t from, std::int64_t to);
  bool steer_derived(Case& c, std::int64_t from, std::int64_t to);

  void change_dim(Case& c);
  void change_equal_dims(Case& c);
  void change_shape(Case& c);
  void change_rank(Case& c);
  void change_all_ranks(Case& c);
  void raise_to_top_rank(Case& c);
  void swap_dims(Case& c);
  void change_dtypes(Case& c);
  void change_one_dtype(Case& c);
  void change_formats(Case& c);
  void toggle_optional(Case& c);
  void change_count(Case& c);
  void empty_an_output(Case& c);
  void change_constant(Case& c);
  void change_attribute(Case& c);
  void change_chip(Case& c);
  void change_log_level(Case& c);
  void change_preset(Case& c);
  void change_deterministic(Case& c);

  const Domain& domain_;
  const Signature& signature_;
  Random& random_;
  Generator generator_;
  std::vector<Change> changes_;
  std::vector<std::size_t> optional_ports_;
  std::vector<std::size_t> dynamic_ports_;
  std::vector<std::size_t> constant_ports_;
  Notes noticed_;
  bool reads_deterministic_ = false;
  List<Field> fields_;
  List<Field> matches_;
  Tensor spare_;
};

}  // namespace infercheck::properties
