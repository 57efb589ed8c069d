#pragma once

#include <optional>
#include <variant>

#include "core/difference.h"
#include "core/run_result.h"

// What a worker answers. Events come out as they happen, one a line, so that a worker's death loses none.
// An address is an offset into one of the job's libraries, below the number of that: 0 for the operator's
// own, and from 1 for those of its tiling.
namespace infercheck::protocol {

inline constexpr int kOffsetBits = 40;

/// The worker runs, and is about to load the code under test.
struct Started {};

struct Done {
  OperatorSummary summary;
  /// The job was stopped before its end.
  bool cut_short = false;
  /// A stall or a signal from outside played a part, so the same job may go otherwise next time.
  bool disturbed = false;
};

/// The operator cannot be run.
struct Failure {
  enum class Blame { code, old_version, config, machine };

  std::string text;
  Blame blame = Blame::code;
};

struct UnreadableCase {
  std::string text;
};

struct Answer {
  /// Into Job::cases.
  std::size_t index = 0;
  std::string text;
  bool crashed = false;
  /// The case expects a dtype, and the operator infers none.
  bool dtype_unchecked = false;
  std::optional<TracedFinding> fault;
  /// For the task `consult`: the model leaves the answer open, or the case expects none.
  bool unchecked = false;
  bool has_expectation = false;
};

struct Replayed {
  /// Into Job::witnesses; for the task `regress`, into Job::cases.
  std::size_t index = 0;
  /// What it still shows; for `regress`, the changes that it asks for.
  std::vector<TracedFinding> findings;
};

/// As in a Finding.
struct Passes {
  /// Into Job::witnesses.
  std::size_t index = 0;
  std::vector<std::string> lines;
};

/// The addresses at which blocks start.
struct Coverage {
  std::vector<std::uint64_t> ran;
  std::vector<std::uint64_t> never_ran;
};

/// A case worth keeping.
struct Seed {
  std::string text;
  bool is_dynamic = false;
};

/// One of the job's seeds that reaches nothing that those before it do not.
struct RedundantSeed {
  std::string text;
};

/// What a library registers under one name.
struct Registered {
  std::string op;
  bool shape = false;
  bool follows_shape = false;
  bool dtype = false;
  bool definition = false;
  /// Anything that inference uses, apart from a shape function and an OpDef.
  bool more = false;
  std::vector<std::string> chips;
};

/// A call of a shape function by a test, as a line of a case file.
struct TestCall {
  std::string op;
  std::string text;
};

struct TestResult {
  enum class Verdict { passed, failed, skipped };

  /// `Suite.Test`.
  std::string name;
  Verdict verdict = Verdict::passed;
  /// Of the first failure, or else of the test. Relative to the root.
  std::string file;
  int line = 0;
  std::string message;
  std::vector<TestCall> calls;
  /// An operator that it looked up in vain.
  std::string unknown_op;
  /// What it needs and only a toolkit has, so that its failure says nothing of the function.
  std::string gap;
};

using Event = std::variant<Started, Done, Failure, UnreadableCase, TracedFinding, Answer, Replayed, Passes,
                           Coverage, Seed, RedundantSeed, TracedDifference, Latency, Registered, TestResult>;

}  // namespace infercheck::protocol
