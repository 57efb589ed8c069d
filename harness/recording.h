#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/runtime/registry.h"

// From a call that a test makes to a line of a case file. A test may leave out inputs, dtypes and attributes
// that its function does not read, so the case is completed from the signature.
namespace infercheck::harness {

class FakeNode;

struct RecordedCall {
  const host::RegisteredOperator* op = nullptr;
  Case call;
  /// No attribute or input had to be made up or passed over, apart from inputs that have no shape.
  bool fits_signature = true;
  bool accepted = false;
  std::vector<Shape> shapes;
};

/// Before the call. Nothing if no case can say it, as with a dim of -5.
std::optional<RecordedCall> record_inputs(const host::RegisteredOperator& op, FakeNode& node);
void record_answer(const FakeNode& node, std::uint32_t status, RecordedCall& recorded);

/// Runs the case as the graph engine would. The line expects the answer that the test saw if the test passed,
/// the call fits the signature, and the engine gets that answer too.
std::string to_case_line(const RecordedCall& recorded, bool test_passed);

}  // namespace infercheck::harness
