#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/case.h"
#include "core/law_settings.h"
#include "core/text/case_file.h"
#include "core/text/witness.h"

// What the tool asks of a worker, on its standard input.
namespace infercheck::protocol {

enum class Task {
  check,    ///< Enforce `cases`, then search within the budget.
  fuzz,     ///< Replay `witnesses`, check, then run libFuzzer for `seconds`.
  retry,    ///< Replay `witnesses`.
  delimit,  ///< The same, and find cases near each that pass.
  regress,  ///< Judge how the answers of `library` depart from those of `old_library`, within the budget.
  infer,    ///< Answer each of `cases`.
  replay,   ///< Judge each of `cases`.
  consult,  ///< Give the model's answer to each of `cases`.
  diff,     ///< Compare the answers of `library` and `old_library`, within the budget.
  sample,   ///< Give a few accepted cases, static and dynamic, as seeds.
  cover,    ///< Give the cases that a search within the budget keeps, as seeds.
  census,   ///< Say what `library` registers.
  time,     ///< For the timer: the latency of each of `seeds`, also in `old_library` if there is one.
  test,     ///< For the tester: run the tests in `library` on the operators in `tested`.
};

/// The build of an operator's tiling sources for some chips.
struct TilingLibrary {
  std::string library;
  std::vector<std::string> chips;
};

struct TestedOperator {
  std::string op;
  /// Empty for an operator that has only tiling.
  std::string library;
  std::string proto;
  /// For tiling tests: the one for their chip.
  std::vector<TilingLibrary> tiling;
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
  /// The job is about cases that are tiled, and no others.
  bool tiles = false;
  std::vector<TilingLibrary> tiling;
  std::vector<TilingLibrary> old_tiling;
  /// As in properties::TilingFacts.
  std::vector<std::uint64_t> kernel_keys;
  bool has_generated_aclnn = false;
  std::vector<std::string> strings;
  std::vector<std::int64_t> integers;
  std::vector<std::string> chips;
  /// The family that infercheck.toml puts it in, if any.
  std::string family;
  /// Another operator's source, if the shipped model of this name may be meant for that one.
  std::string namesake;
  /// The shipped model of this name broadcasts, and nothing in the operator's tiling or kernel does.
  bool may_not_broadcast = false;
  bool has_legacy_function = false;
  /// It is no fault that nothing infers.
  bool is_only_tiled = false;
  std::vector<LawSeverity> severities;
  /// For an exported fuzzer.
  std::vector<Allowance> allowances;

  std::vector<TestedOperator> tested;
  /// The source of `library`, from the root.
  std::string test_file;
  /// As for `--gtest_filter`; empty for all.
  std::string filter;

  std::vector<CaseLine> cases;
  /// Cases from a fuzzing corpus: starting points only.
  std::vector<std::string> seeds;
  /// Findings of earlier runs, to be tried again.
  std::vector<Witness> witnesses;

  std::uint64_t seed = 0;
  std::uint64_t budget = kDefaultBudget;
  std::uint64_t most_cases = kDefaultMostCases;
  double seconds = 0;
  /// The worker stops after this long by the clock, whatever it is doing; 0 for no limit.
  double most_seconds = 0;
  bool coverage = false;
};

}  // namespace infercheck::protocol
