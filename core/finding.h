#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/law.h"

namespace infercheck {

/// How far a witness's static case can be believed. Ordered by weight.
enum class Trust { implausible, plausible, trusted };

enum class FindingStatus {
  fresh,    ///< Printed as `new`. The only status that gates.
  known,    ///< The baseline has its cause.
  fixed,    ///< A baseline entry whose witness now passes.
  old,      ///< Its witness also fails on the base revision.
  allowed,  ///< infercheck.toml allows it.
};

/// How a finding's detail ends when no single input's unknowns show the fault.
inline constexpr std::string_view kSeveralUnknowns = "unknowns in several inputs";

/// One cause, with the best witness found for it. Cases and answers are in the case text.
struct Finding {
  /// Stable while the cause is: it survives moved lines and other seeds.
  std::string id;
  std::string op;
  /// The file that registers the operator, which tells operators of one name apart. Relative to the root.
  std::string source;
  Law law = Law::checked;
  /// What tells causes at one site apart: a constraint label, a crash's kind, or an output and what was
  /// hidden.
  std::string detail;
  Severity severity = Severity::error;
  FindingStatus status = FindingStatus::fresh;
  Trust trust = Trust::implausible;
  std::string message;
  /// The failing case (`case` in JSON) and what `infer` prints for it. Empty if the finding has no case.
  std::string witness;
  std::string actual;
  /// The case that the witness is compared with, if there is one: usually its static form.
  std::string twin;
  std::string expected;
  /// The site. Relative to the root.
  std::string file;
  int line = 0;
  std::string function;
  std::string line_text;
  /// Why a baseline or an allowance accepts it.
  std::string reason;

  bool operator==(const Finding&) const = default;
};

/// How often the generated cases met and broke one constraint of a model.
struct ConstraintTally {
  std::string label;
  std::string statement;
  bool semantic = true;
  std::uint64_t met = 0;
  std::uint64_t broken = 0;
};

struct OperatorSummary {
  std::string op;
  /// Relative to the root.
  std::string source;
  std::string signature;
  bool model = false;
  std::uint64_t cases = 0;
  std::uint64_t accepted = 0;
  /// An accepted case to paste, with its answer.
  std::string example;
  std::vector<ConstraintTally> constraints;
  /// Control-flow edges of the code under test.
  std::uint64_t edges = 0;
  std::uint64_t edges_covered = 0;
  /// Things worth telling that are no findings, such as why a model did not attach.
  std::vector<std::string> remarks;
};

/// Everything that `check` or `fuzz` found.
struct RunResult {
  /// `check` or `fuzz`.
  std::string command;
  /// The tree's root, as a path from the directory that the command ran in.
  std::string root;
  double seconds = 0;
  std::vector<OperatorSummary> operators;
  std::vector<Finding> findings;
};

}  // namespace infercheck
