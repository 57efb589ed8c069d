#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "core/finding.h"
#include "host/runtime/subject.h"
#include "properties/generate/hiding.h"
#include "reference/model.h"

namespace infercheck::properties {

/// An operator, the inputs it can be given, and its model if it has one.
struct Target {
  host::Subject& subject;
  const Domain& domain;
  reference::Model* model = nullptr;
};

/// A violation in words. Finding has the same fields.
struct Account {
  std::string detail;
  std::string message;
  std::string expected;
  /// By default the variant if something was hidden, and else the static case.
  std::optional<Case> witness;
  /// By default the static case, if something was hidden.
  std::optional<Case> twin;
};

/// What a law holds against the function.
struct Charge {
  Law law = Law::no_crash;
  /// Tells causes under one law apart: an output, a constraint, a crash's kind.
  std::uint64_t key = 0;
  Site site = kNoSite;
  /// The severity on a witness that can be believed.
  Severity severity = Severity::error;
  /// Whether an implausible witness lowers an error to a warning.
  bool needs_trust = true;
  /// For a fault that itself makes its witness look implausible.
  Trust least_trust = Trust::implausible;
};

struct Violation {
  Law law = Law::no_crash;
  std::uint64_t key = 0;
  Site site = kNoSite;
  Severity severity = Severity::error;
  Trust trust = Trust::implausible;
  int oddness = 0;
  /// Filled only when explaining, apart from a crash's kind.
  Account account;

  /// The greater makes the better witness.
  std::tuple<Severity, Trust, int> weight() const { return {severity, trust, -oddness}; }
};

struct JudgeOptions {
  /// Also apply the laws that cost extra calls and seldom fire.
  bool thorough = false;
  /// The tree's own case files say that the static case is valid.
  bool vouched = false;
  /// Write accounts, record stacks, and give a suspected hang the whole work limit.
  bool explain = false;
  /// Skip the costly laws other than this one.
  std::optional<Law> only;
};

/// One static case on trial, with the variant now being compared to it. Laws read it, and report to it.
class Trial {
 public:
  explicit Trial(const Target& target);

  /// Runs the static case, which must outlive the trial of it, and consults the model.
  void open(const Case& c, const JudgeOptions& how);
  /// Runs a variant of the open case.
  void run_variant(const Hiding& how);

  /// Whether a costly law should be applied.
  bool wants(Law law) const { return options.thorough && options.only.value_or(law) == law; }

  /// Runs another case. The answer lasts until the next such run.
  const Outcome& probe(const Case& c, bool dtypes = false);
  /// The model's verdict on another case, which lasts until the next.
  const reference::Verdict& consult(const Case& c);

  /// A probe of the case that differs only in bytes that it should not read, if its answer differs too.
  const Outcome* rerun_with_filler(const Case& c, const Outcome& outcome, bool dtypes) {
    return differs_with_filler(c, outcome, dtypes, probed_) ? &probed_ : nullptr;
  }

  /// Valid by the model, with no device limit broken.
  bool is_plainly_valid() const { return is_plainly_valid(verdict); }
  static bool is_plainly_valid(const reference::Verdict& of) {
    return of.validity == reference::Validity::valid && of.broken == 0;
  }

  int oddness();
  Trust trust();

  /// `describe` returns an Account, and is called only when explaining.
  template <typename Describe>
  void report(const Charge& charge, Describe describe) {
    Violation& violation = add(charge);
    if (options.explain) violation.account = finish(describe());
  }

  /// `y`, or `y[1]` for an instance of a dynamic output.
  std::string output_name(const Outcome& outcome, std::size_t index) const;

  const Domain& domain;
  const Signature& signature;
  reference::Model* const model;
  const host::Functions& functions;

  JudgeOptions options;
  const Case* twin = nullptr;
  Outcome answer;
  reference::Verdict verdict;

  /// Null while the static case itself is judged.
  const Hiding* hiding = nullptr;
  Case variant;
  Outcome variant_answer;

  /// For a law's own use.
  Case scratch;
  /// Those of the last open() or run_variant().
  List<Violation> violations;

 private:
  void run(const Case& c, bool dtypes, std::int64_t filler, Outcome& outcome);
  bool differs_with_filler(const Case& c, const Outcome& outcome, bool dtypes, Outcome& rerun);
  void evaluate(const Case& c, reference::Verdict& result);
  Violation& add(const Charge& charge);
  Account finish(Account account) const;
  Trust find_trust();
  Trust trust_in_variant();

  host::Subject& subject_;
  Outcome probed_;
  /// Trust is worked out while a law may still hold its probe.
  Outcome trust_check_;
  reference::Verdict consulted_;
  Case on_chip_;
  std::optional<int> oddness_;
  std::optional<Trust> trust_;
};

/// Of the constraints that a verdict says are broken, those that inference has to enforce.
std::uint64_t broken_semantics(const reference::Model& model, const reference::Verdict& verdict);

/// Whether a verdict claims anything of an output.
bool is_modelled(const reference::Verdict& verdict, std::size_t index);

/// The same status, and if accepted the same outputs.
bool same_answer(const Outcome& left, const Outcome& right);
bool same_shapes(const Outcome& left, const Outcome& right);

/// A dim below -1, -2 inside a longer shape, or too high a rank.
bool is_malformed(const Output& output);

/// Whether the function set the rank and every dim of an output.
bool is_written(const Outcome& outcome, std::size_t index);

/// The first axis on which no shape can fit both, kMaxRank if the ranks differ, or nothing.
std::optional<std::size_t> find_conflict(const Shape& left, const Shape& right);

/// Where an output's dim was written, or else its rank.
Site site_of(const Outcome& outcome, std::size_t index, std::size_t axis = kMaxRank);

}  // namespace infercheck::properties
