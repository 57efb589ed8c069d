#pragma once

#include <memory>
#include <string>

#include "core/error.h"
#include "reference/model.h"

// A user's model runs in the process that tests the operator, and its faults must not pass for the
// operator's.
namespace infercheck::worker {

Error model_fault(const std::string& cause);

/// The same model, which notes what it is asked where the parent process can see it, and cannot hang.
std::unique_ptr<reference::Model> watch_model(std::unique_ptr<reference::Model> model);

/// For the parent of a dead child. Throws Error if a watched model was running.
void blame_running_model(const Signature& signature, const std::string& kind_of_death);

}  // namespace infercheck::worker
