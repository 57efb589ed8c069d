#pragma once

#include <optional>
#include <string>

#include "core/expectation.h"
#include "core/finding.h"
#include "core/law_settings.h"
#include "host/runtime/subject.h"
#include "properties/generate/hiding.h"
#include "reference/model.h"

// A Trial is what laws and severity rules look at: one static case (the twin) with the function's answer and
// the model's verdict, and at times one variant of it with its answer. It can run further cases on request.
// It is reused from case to case, so that judging allocates nothing once it is warm.
namespace infercheck::properties {

/// What an operator's other files say of its tiling.
struct TilingFacts {
  /// The keys of its kernels, if they are all known and none comes from template arguments.
  std::vector<std::uint64_t> kernel_keys;
  /// Its build generates an aclnn entry.
  bool has_generated_aclnn = false;
};

/// An operator, the inputs it can be given, and its model if it has one.
struct Target {
  host::Subject& subject;
  const Domain& domain;
  reference::Model* model = nullptr;
  /// The source of another operator with this name, if the model was chosen by name and may be meant for
  /// that.
  std::string namesake;
  std::vector<LawSeverity> severities;
  /// The model was chosen by name and broadcasts, and nothing in the operator's tiling or kernel does.
  bool may_not_broadcast = false;
  /// It has an INFER_FUNC_REG function too, which the engine prefers at compile time.
  bool has_legacy_function = false;
  TilingFacts tiling;
};

/// A violation for people.
struct Explanation {
  std::string message;
  Expected expected;
  /// By default the variant if something was hidden, and else the static case.
  std::optional<Case> witness;
  /// By default the static case, if something was hidden.
  std::optional<Case> twin;
};

struct Violation {
  Cause cause;
  Site site = kNoSite;
  /// The index of the output that it is about, if any.
  std::size_t output = 0;
  Trust trust = Trust::implausible;
  int implausibility = 0;
  Severity severity = info(cause.law).usual_severity;
  /// The rest are filled only when explaining. The first three are as in a Finding.
  bool is_ordinary = true;
  bool tiling_accepts = false;
  Culprit::Kind hidden = Culprit::Kind::none;
  std::string why;
  Explanation explanation;

  Weight weight() const { return weight_of(severity, trust, implausibility); }
};

/// What the tree's own cases, tables and tests say of a static case.
enum class Evidence {
  none,
  derived,  ///< It is a valid case with other sizes (derive_cases).
  valid,
};

struct JudgeOptions {
  /// Also apply the laws that cost extra calls and seldom fire.
  bool thorough = false;
  Evidence evidence = Evidence::none;
  /// A search found that every accepted case breaks the law `only`.
  bool breaks_on_every_case = false;
  /// Write explanations, record stacks, and give a suspected hang the whole work limit.
  bool explain = false;
  /// Skip the costly laws other than this one.
  std::optional<Law> only;
};

class Trial {
 public:
  explicit Trial(const Target& target);

  /// Runs the static case, which must outlive the trial of it, and consults the model.
  void open(const Case& c, const JudgeOptions& how);
  /// Opens a case that is known to crash, without running it.
  void open_crashed(const Case& c, std::string kind);
  /// Runs a variant of the open case.
  void run_variant(const Hiding& how);

  /// The variant while one is being judged, and else the static case.
  const Case& current_case() const { return hiding != nullptr ? variant : *twin; }
  const Outcome& current_answer() const { return hiding != nullptr ? variant_answer : answer; }

  /// The dtype function sees no shapes, so on a variant it matters only if it may be what refused the twin.
  bool ran_dtypes() const { return hiding == nullptr || !answer.accepted(); }

  /// Whether a costly law should be applied.
  bool wants(Law law) const { return options.thorough && options.only.value_or(law) == law; }

  /// Runs another case. The answer lasts until the next such run.
  const Outcome& probe(const Case& c, bool dtypes = false);
  /// The same for the open case, whose tiling gets these outputs.
  const Outcome& tile_with(std::span<const Shape> outputs);
  /// For a case of inference: whether tiling is loaded, and accepts it.
  bool tiling_accepts();
  /// The model's verdict on another case, which lasts until the next.
  const reference::Verdict& consult(const Case& c);

  /// A probe of the case that differs only in bytes that it should not read, if its answer differs too.
  const Outcome* rerun_with_poison(const Case& c, const Outcome& outcome, bool dtypes) {
    return differs_with_poison(c, outcome, dtypes, probed_) ? &probed_ : nullptr;
  }

  /// Valid by the model, with no device limit broken.
  bool is_plainly_valid() const { return is_plainly_valid(verdict); }
  static bool is_plainly_valid(const reference::Verdict& of) {
    return of.validity == reference::Validity::valid && of.broken == 0;
  }

  bool has_evidence() const { return options.evidence != Evidence::none; }
  int implausibility();
  /// How far the static case can be believed.
  Trust trust();
  /// The same as a witness of this cause, which also depends on what is hidden.
  Trust trust_in_witness(const Cause& cause);

  /// `y`, or `y[1]` for an instance of a dynamic output.
  std::string output_name(const Outcome& outcome, std::size_t index) const;

  const Domain& domain;
  const Signature& signature;
  reference::Model* const model;
  const host::Functions& functions;
  const std::string& namesake;
  const std::vector<LawSeverity>& severities;
  const bool may_not_broadcast;
  const bool has_legacy_function;
  const bool is_custom;
  const TilingFacts& tiling;

  JudgeOptions options;
  const Case* twin = nullptr;
  Outcome answer;
  reference::Verdict verdict;

  /// Null while the static case itself is judged.
  const Hiding* hiding = nullptr;
  Case variant;
  Outcome variant_answer;

  /// For a law or a rule to build another case in.
  Case scratch;
  /// Those of the last open() or run_variant().
  List<Violation> violations;

 private:
  void run(const Case& c, bool dtypes, std::int64_t poison, Outcome& outcome);
  bool differs_with_poison(const Case& c, const Outcome& outcome, bool dtypes, Outcome& rerun);
  void evaluate(const Case& c, reference::Verdict& result);
  Trust find_trust();
  bool looks_ordinary(const Cause& cause);

  host::Subject& subject_;
  Outcome probed_;
  /// Trust is worked out while a law may still hold its probe.
  Outcome trust_check_;
  reference::Verdict consulted_;
  Case on_chip_;
  std::optional<int> implausibility_;
  std::optional<Trust> trust_;
  std::optional<bool> tiling_accepts_;
};

/// Of the constraints that a verdict says are broken, those that inference has to enforce.
std::uint64_t broken_semantics(const reference::Model& model, const reference::Verdict& verdict);

/// The same status, and if accepted the same outputs and tiling.
bool same_answer(const Outcome& left, const Outcome& right);
bool same_shapes(const Outcome& left, const Outcome& right);

/// Whether the function set the rank and every dim of an output.
bool is_written(const Outcome& outcome, std::size_t index);

/// The first axis on which no shape can fit both, kMaxRank if the ranks differ, or nothing.
std::optional<std::size_t> find_conflict(const Shape& left, const Shape& right);

/// Where an output's dim was written, or else its rank.
Site site_of(const Outcome& outcome, std::size_t index, std::size_t axis = kMaxRank);

}  // namespace infercheck::properties
