#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/finding.h"

namespace infercheck {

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

/// How much of an operator's tiling was checked.
struct TilingSummary {
  enum class State { none, not_run, not_tiled, tiled };

  State state = State::none;
  std::vector<std::string> chips;
  std::uint64_t cases = 0;
  std::uint64_t accepted = 0;
  std::string example;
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
  TilingSummary tiling;
  /// Things worth telling that are no findings, such as why a model did not attach.
  std::vector<std::string> remarks;
};

/// A declaration or an infer function that yields no checked operator, or one without its shapes.
struct Unchecked {
  /// Of the operator or the function.
  std::string name;
  /// Relative to the root.
  std::string file;
  int line = 0;
  std::string cause;

  auto operator<=>(const Unchecked&) const = default;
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
  std::vector<Unchecked> unchecked;
};

}  // namespace infercheck
