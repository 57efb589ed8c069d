#pragma once

#include "tool/runner/worker_run.h"
#include "tool/workspace/tests.h"

namespace infercheck::runner {

/// Why a test failed, for people.
std::string describe_failure(const protocol::TestResult& result);
/// The same for a file that could not be run.
std::string describe_failure(const compile::BuildFailure& failure);

/// Adds an `expectation` finding for each of the operator's tests that fails, and a `checked` one for each
/// test file or test that cannot be run.
void add_test_findings(Workspace& workspace, const tree::Operator& op, bool tiles, WorkerRun& run);

}  // namespace infercheck::runner
