#pragma once

#include "core/run_result.h"
#include "properties/search/counterexample.h"
#include "tool/worker/loaded.h"

namespace infercheck::worker {

/// One tiling function takes a thousand times the work of another, so a search of one is limited by edges
/// too.
inline std::uint64_t most_work(const protocol::Job& job) {
  constexpr std::uint64_t kEdgesForEachCase = 4'000;
  return job.tiles ? std::min<std::uint64_t>(job.budget, UINT32_MAX) * kEdgesForEachCase : UINT64_MAX;
}

/// The tasks `infer` and `replay`: one answer for each case.
void answer_cases(const Loaded& loaded);

/// The task `consult`. Throws Error if the operator has no model.
void consult_model(const Loaded& loaded);

/// Tells what each of the job's witnesses shows now, and for the task `delimit` what passes nearby.
void replay_witnesses(const Loaded& loaded);

/// Runs a case, and if it has an expectation that it misses, makes that a finding at the case's line.
std::optional<properties::Counterexample> run_against_expectation(const Loaded& loaded,
                                                                  const StoredCase& stored, Outcome& outcome);

/// What a stored case shows of the law that its comments name, if they name one.
std::vector<properties::Counterexample> replay_saved(const Loaded& loaded, const StoredCase& stored);

/// Tells which of the job's seeds a corpus can do without.
void sift_seeds(const Loaded& loaded);

/// The tasks `sample` and `cover`.
OperatorSummary sample_cases(const Loaded& loaded);

/// The tasks `diff` and `regress`.
OperatorSummary compare_versions(const protocol::Job& job);

/// The tasks `check` and `fuzz`.
OperatorSummary search(Loaded& loaded);

}  // namespace infercheck::worker
