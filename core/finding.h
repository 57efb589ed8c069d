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
  /// A few lines around the site, the first of which is `excerpt_line`.
  std::string excerpt;
  int excerpt_line = 0;
  /// The witness as a GoogleTest case, in the style of the CANN operator repositories.
  std::string test;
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

struct SourceLine {
  std::string file;
  int line = 0;
  std::string text;
};

/// How far the fuzzing of one operator had got after some of the run's time.
struct FuzzPoint {
  double seconds = 0;
  std::uint64_t executions = 0;
  std::uint64_t edges_covered = 0;
};

/// The time of one call of a shape function.
struct Latency {
  std::string op;
  std::string source;
  std::string call;
  bool dynamic = false;
  double nanoseconds = 0;
  double allocations = 0;
  /// Against another tree: its time, ours over it, and whether that fails the run. Otherwise zeros.
  double old_nanoseconds = 0;
  double ratio = 0;
  bool slower = false;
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
  /// With `--coverage`: how many lines of its own files have code, and those that never ran.
  std::uint64_t lines = 0;
  std::vector<SourceLine> lines_never_run;
  std::vector<FuzzPoint> fuzz_progress;
  /// Things worth telling that are no findings, such as why a model did not attach.
  std::vector<std::string> remarks;
};

/// Everything that a command found.
struct RunResult {
  std::string command;
  /// The tree's root, as a path from the directory that the command ran in.
  std::string root;
  double seconds = 0;
  std::uint64_t seed = 0;
  /// `I/N`, if the run was one shard.
  std::string shard;
  /// Why the job was not wholly done: unreadable cases, an interruption. Any makes the exit status 2.
  std::vector<std::string> problems;
  std::vector<OperatorSummary> operators;
  std::vector<Finding> findings;
  std::vector<Latency> latencies;
};

}  // namespace infercheck
