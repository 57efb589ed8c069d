#pragma once

#include <string>
#include <vector>

#include "harness/recording.h"
#include "host/runtime/registry.h"

// The operators that tests can look up. Tests get a stand-in for each function, which records the call and
// turns a crash into a failure of the running test.
namespace infercheck::harness {

/// Throws Error past 512 operators. Tests get the tiling of this chip, if it has any.
void offer_to_tests(host::RegisteredOperator op, const std::string& chip = "");

/// The calls of shape functions since this was last called.
std::vector<RecordedCall> take_calls();

/// Hears each name that is looked up in vain, at once, since a test often crashes next.
inline void (*on_unknown_operator)(const char* op) = [](const char*) {};

}  // namespace infercheck::harness
