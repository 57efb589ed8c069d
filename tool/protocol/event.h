#pragma once

#include <optional>
#include <variant>

#include "core/difference.h"
#include "core/run_result.h"

// What a worker answers. Events come out as they happen, one a line, so that a worker's death loses none.
// Addresses are offsets into the operator's library.
namespace infercheck::protocol {

struct Done {
  OperatorSummary summary;
  /// The job was stopped before its end.
  bool cut_short = false;
  /// A stall or a signal from outside played a part, so the same job may go otherwise next time.
  bool disturbed = false;
};

/// The operator cannot be run.
struct Failure {
  std::string text;
  bool blames_config = false;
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
};

struct Replayed {
  /// Into Job::witnesses.
  std::size_t index = 0;
  /// What it still shows.
  std::vector<TracedFinding> findings;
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

using Event = std::variant<Done, Failure, UnreadableCase, TracedFinding, Answer, Replayed, Coverage, Seed,
                           RedundantSeed, TracedDifference, Latency>;

}  // namespace infercheck::protocol
