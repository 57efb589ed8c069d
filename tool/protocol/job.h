#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/difference.h"
#include "core/finding.h"
#include "core/text/case_file.h"

// What the tool asks of a worker, and what the worker answers. A job goes in on standard input; events come
// out as they happen, one a line, so that a worker's death loses none.
namespace infercheck::protocol {

enum class Task {
  check,   ///< Enforce `cases`, replay `witnesses`, then search within the budget.
  fuzz,    ///< The same, then libFuzzer for `seconds`.
  infer,   ///< Answer each of `cases`.
  replay,  ///< Judge each of `cases`.
  diff,    ///< Compare the answers of `library` and `old_library`, within the budget.
  sample,  ///< Give a few accepted cases, static and dynamic, as seeds.
  cover,   ///< Give the cases that a search within the budget keeps, as seeds.
  time,    ///< For the timer: the latency of each of `seeds`, also in `old_library` if there is one.
};

/// A finding of an earlier run, to be tried again.
struct Witness {
  Law law = Law::checked;
  std::string witness;
  std::string twin;
};

struct Job {
  Task task = Task::check;
  std::string op;
  std::string library;
  /// The REG_OP text, if there is one.
  std::string proto;
  /// The version to compare with.
  std::string old_library;
  std::string old_proto;
  std::vector<std::string> strings;
  std::vector<std::int64_t> integers;
  std::vector<std::string> chips;
  /// The family that infercheck.toml puts it in, if any.
  std::string family;
  /// For an exported fuzzer: the laws that infercheck.toml lets it break.
  std::vector<Law> allowed;

  std::vector<CaseLine> cases;
  /// Cases from a fuzzing corpus: starting points only.
  std::vector<std::string> seeds;
  std::vector<Witness> witnesses;

  std::uint64_t seed = 0;
  std::uint64_t budget = 0;
  std::uint64_t most_cases = 0;
  double seconds = 0;
  /// The worker stops after this long by the clock, whatever it is doing; 0 for no limit.
  double most_seconds = 0;
  bool coverage = false;
};

struct Event {
  enum class Kind {
    finding,     ///< `finding`, with its `stack` and `oddness`.
    summary,     ///< The job is done: `summary`.
    failure,     ///< The operator cannot be run: `text`.
    answer,      ///< Case `index` gives `text`. If it has `failed`, `finding` says why.
    unreadable,  ///< Case `index` is malformed: `text`.
    witness,     ///< Witness `index` was run. Each event has one `finding` that it still shows, or none.
    coverage,    ///< `stack` holds the edges that ran, or with `index` 1 those that did not.
    seed,        ///< `text` is a case that the corpus should keep.
    redundant,   ///< Seed `index` reaches nothing that those before it do not.
    difference,  ///< `difference`, with the `stack` of its site in the new version.
    latency,     ///< Seed `index` was timed: `latency`.
  };

  Kind kind = Kind::finding;
  std::size_t index = 0;
  bool failed = false;
  /// The case expects a dtype, and the operator infers none.
  bool dtype_unchecked = false;
  /// Of a summary: the job was stopped before its end.
  bool cut_short = false;
  std::string text;
  Finding finding;
  /// Offsets into the library, innermost first.
  std::vector<std::uint64_t> stack;
  int oddness = 0;
  OperatorSummary summary;
  Difference difference;
  Latency latency;
};

}  // namespace infercheck::protocol
