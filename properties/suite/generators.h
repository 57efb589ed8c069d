#pragma once

#include <rapidcheck.h>

#include <memory>
#include <string>
#include <vector>

#include "properties/search/explorer.h"

namespace infercheck::properties {

/// An operator that is linked into this program, with RapidCheck generators of its cases. Generated values
/// shrink through the same steps as the command's findings. The generators must not outlive it.
class LinkedOperator {
 public:
  /// `proto_files` are searched for its REG_OP; an operator with an OpDef needs none. Throws Error.
  LinkedOperator(const std::string& op, const std::vector<std::string>& proto_files);

  const Target& target() const { return target_; }
  const Signature& signature() const { return domain_.signature; }
  Outcome run(const Case& c);

  /// Static cases, mostly near accepted ones, each with something to hide.
  rc::Gen<Sample> samples();
  /// Static cases that the model calls valid; with no model, that the function accepts.
  rc::Gen<Case> valid_cases();
  /// Static cases that break exactly one semantic constraint. Needs a model.
  rc::Gen<Case> invalid_cases();
  /// Valid cases with dims, ranks or constants hidden.
  rc::Gen<Case> hidden_cases();

 private:
  using Filter = bool (LinkedOperator::*)(const Case&);

  bool is_anything(const Case& c);
  bool is_valid(const Case& c);
  bool breaks_one_constraint(const Case& c);
  const std::vector<Case>& pool();
  Sample draw(std::uint64_t seed, Filter wanted);
  rc::Gen<Sample> generate(Filter wanted);

  host::Subject subject_;
  std::unique_ptr<reference::Model> model_;
  Domain domain_;
  Target target_;
  Random random_{0};
  Mutator mutator_;
  std::vector<Case> pool_;
};

}  // namespace infercheck::properties
