#pragma once

#include "properties/search/recorder.h"
#include "tool/protocol/job.h"

namespace infercheck::worker {

/// Reads the job, then keeps standard output for events and gives the code under test /dev/null for all three
/// standard streams.
protocol::Job open_channel();

void send(const protocol::Event& event);

/// Those of the addresses that lie in the operator's library, as offsets into it.
std::vector<std::uint64_t> offsets_in_library(const std::vector<std::uintptr_t>& addresses);

/// An event about a finding, with its stack cut down to the operator's library.
protocol::Event event_of(protocol::Event::Kind kind, const properties::Evidence& evidence);

void send_finding(const properties::Evidence& evidence);

/// Tells event_of which library the operator is in.
void set_library(const void* any_address_in_it);

}  // namespace infercheck::worker
