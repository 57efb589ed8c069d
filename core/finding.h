#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/cause.h"
#include "core/text/parse.h"

namespace infercheck {

/// How far a witness's static case can be believed. Ordered by weight.
enum class Trust { implausible, plausible, derived, trusted };

enum class FindingStatus {
  fresh,     ///< Printed as `new`. The only status that gates.
  known,     ///< The baseline has its cause.
  fixed,     ///< A baseline entry whose witness now passes.
  old,       ///< Its witness also fails on the base revision.
  allowed,   ///< infercheck.toml allows it.
  intended,  ///< A changed answer that a stored case asks for.
};

/// One cause, with the best witness found for it. Cases and answers are in the case text.
struct Finding {
  /// Stable while the cause is: it survives moved lines and other seeds.
  std::string id;
  std::string op;
  /// The file that registers the operator, which tells operators of one name apart. Relative to the root.
  std::string source;
  Cause cause;
  Severity severity = info(cause.law).usual_severity;
  /// The rule that raised or lowered it, in words; empty if none did.
  std::string why;
  FindingStatus status = FindingStatus::fresh;
  Trust trust = Trust::implausible;
  /// The witness is a call that a real network could make: believable, and with nothing rare or huge in it.
  bool is_ordinary = true;
  /// For a finding of inference: tiling accepts its static case.
  bool tiling_accepts = false;
  /// The most that the witness hides of its twin. Never `several`.
  Culprit::Kind hidden = Culprit::Kind::none;
  std::string message;
  /// How such a fault is fixed.
  std::string fix;
  /// The failing case (`case` in JSON) and what `infer` prints for it. Empty if the finding has no case.
  std::string witness;
  std::string actual;
  /// The case that the witness is compared with, if there is one: usually its static form.
  std::string twin;
  /// For `unchanged`, the base revision's answer.
  std::string expected;
  /// For `unchanged`, the line of a case file that says that the change is intended.
  std::string if_intended;
  /// The site. Relative to the root.
  std::string file;
  int line = 0;
  std::string function;
  std::string line_text;
  /// A few lines around the site, the first of which is `excerpt_line`.
  std::string excerpt;
  int excerpt_line = 0;
  /// The witness as a GoogleTest case, in the style of the CANN operator repositories.
  std::string test;
  /// Why a baseline or an allowance accepts it.
  std::string reason;
  /// Cases like the witness that kept the law, as lines of a case file. A baseline covers the finding only
  /// while they still do.
  std::vector<std::string> passes;
  /// In a finished run: the other causes that the same edit would remove (core/folding.h).
  std::vector<Finding> parts;

  bool operator==(const Finding&) const = default;
};

/// How strongly a witness shows its cause. The greater is the better.
using Weight = std::tuple<Severity, Trust, int>;
constexpr Weight weight_of(Severity severity, Trust trust, int implausibility) {
  return {severity, trust, -implausibility};
}

/// A finding whose site is still a stack of code addresses, innermost first.
struct TracedFinding {
  Finding finding;
  std::vector<std::uint64_t> stack;
  int implausibility = 0;
};

inline bool same_cause(const Finding& a, const Finding& b) {
  return may_be_same(a.cause, b.cause) && a.file == b.file && a.line == b.line;
}

/// By weight, then the shorter. Ties go by the text, so that the order of finding does not matter.
inline bool is_better_witness(const TracedFinding& a, const TracedFinding& b) {
  const auto rank = [](const TracedFinding& it) {
    return std::tuple(weight_of(it.finding.severity, it.finding.trust, it.implausibility),
                      -std::ssize(it.finding.witness), std::string_view(it.finding.witness));
  };
  return rank(a) > rank(b);
}

/// Whether the function goes wrong because of what the witness hides.
inline bool is_about_unknowns(const Finding& finding) {
  const Law law = finding.cause.law;
  return finding.hidden != Culprit::Kind::none && (has_trait(law, kBlamesInput) || law == Law::no_crash);
}

/// The located causes that a witness shows: none if it passes, and no list at all if it cannot be run.
using Replay = std::optional<std::vector<Finding>>;

/// Starts the subject of a finding about a tiling test.
inline constexpr std::string_view kOfTiling = "of tiling: ";

/// Whether only a run with `--tiling` can find it.
inline bool is_of_tiling(const Finding& finding) {
  const Aspect aspect = finding.cause.aspect;
  return asks_for_tiling(finding.witness) || aspect == Aspect::not_tiled || aspect == Aspect::tiling_build ||
         aspect == Aspect::never_tiled || finding.cause.subject.starts_with(kOfTiling);
}

/// Whether running its witness says anything about it.
inline bool has_replay(const Finding& finding) {
  return !finding.witness.empty() && info(finding.cause.law).needs != Needs::tree;
}

}  // namespace infercheck
