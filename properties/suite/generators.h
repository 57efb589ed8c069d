#pragma once

// It uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#pragma GCC diagnostic pop

#include <memory>
#include <string>
#include <vector>

#include "properties/search/explorer.h"

namespace infercheck {

/// For RapidCheck's counterexamples: the inputs' tensors.
void showValue(const Case& c, std::ostream& out);

}  // namespace infercheck

namespace infercheck::properties {

void showValue(const Sample& sample, std::ostream& out);

/// An operator that is linked into this program, with RapidCheck generators of its cases. A draw depends only
/// on RapidCheck's seed and size: at size 0 it is one of the smallest cases, and from 100 up there is no
/// bound. Values shrink through the same steps as the command's findings. The generators must not outlive it.
class LinkedOperator {
 public:
  /// `proto_files` are searched for its REG_OP; an operator with an OpDef needs none. Throws Error.
  LinkedOperator(const std::string& op, const std::vector<std::string>& proto_files);

  const Target& target() const { return target_; }
  const Signature& signature() const { return domain_.signature; }
  Outcome run(const Case& c);

  /// Static cases, mostly near accepted ones, each with something to hide.
  rc::Gen<Sample> samples();
  /// The same, where each static case is one of valid_cases().
  rc::Gen<Sample> valid_samples();
  /// Static cases that the model calls valid; with no model, that the function accepts.
  rc::Gen<Case> valid_cases();
  /// Static cases that break exactly one semantic constraint. Needs a model.
  rc::Gen<Case> invalid_cases();
  /// Valid cases with dims, ranks or constants hidden.
  rc::Gen<Case> hidden_cases();

 private:
  enum class Wanted { anything, valid, invalid };

  bool is(Wanted wanted, const Case& c);
  const std::vector<Case>& starts(Wanted wanted);
  Sample draw(std::uint64_t seed, int size, Wanted wanted);
  rc::Gen<Sample> generate(Wanted wanted);

  host::Subject subject_;
  std::unique_ptr<reference::Model> model_;
  Domain domain_;
  Target target_;
  Random random_{0};
  Mutator mutator_;
  reference::Verdict verdict_;
  /// By Wanted.
  std::array<std::vector<Case>, 3> starts_;
};

}  // namespace infercheck::properties
