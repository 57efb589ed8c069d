#pragma once

#include "core/run_result.h"
#include "tool/timer/workload.h"

namespace infercheck::timer {

/// Fills in a latency's figures. With an old version, short batches of the two take turns, and the ratio is
/// the median over those pairs: whatever else loads the machine then meets both alike. A batch that does not
/// end raises SIGALRM.
void time_in_rounds(Workload& now, Workload* before, Latency& latency);

/// Raises SIGALRM unless it is called again within a few seconds.
void expect_progress();

}  // namespace infercheck::timer
