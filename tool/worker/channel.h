#pragma once

#include "tool/protocol/event.h"
#include "tool/protocol/job.h"

namespace infercheck::worker {

/// Reads the job, then keeps standard output for events and gives the code under test /dev/null for all three
/// standard streams.
protocol::Job open_channel();

void send(const protocol::Event& event);

/// Says that the job ended with this exception, and whose fault that is.
void send_failure(const std::exception& error);

/// Those of the addresses that lie in the operator's library, as offsets into it.
std::vector<std::uint64_t> offsets_in_library(const std::vector<std::uintptr_t>& addresses);

/// The same, with its stack cut down to the operator's library.
TracedFinding in_library(TracedFinding traced);

/// Says which libraries the operator is in, in the order of their numbers.
void add_library(const void* any_address_in_it);
void forget_libraries();

}  // namespace infercheck::worker
