#include "tool/campaign/schedule.h"

#include <algorithm>
#include <cmath>

namespace infercheck::campaign {
namespace {

constexpr double kShortestSlice = 0.02;
constexpr double kLongestFirstSlice = 2;
/// SIGKILL loses the seeds of one slice.
constexpr double kLongestSlice = 10;
constexpr double kSlicesPerShare = 6;
/// How far past the budget a slice may run, so that a busy machine does not void the last ones.
constexpr double kGrace = 1;
/// Enough for the guard to call a sleeping function a stall, and to shrink that case a little.
constexpr double kPatience = 12;

}  // namespace

Schedule::Schedule(std::size_t operators, double seconds, std::size_t lanes)
    : seconds_(seconds),
      share_(seconds * static_cast<double>(lanes) / static_cast<double>(std::max(operators, lanes))),
      entries_(operators) {}

std::optional<Schedule::Turn> Schedule::next(double elapsed) {
  const auto urgency = [](const Entry& entry) {
    const double patience = std::sqrt(1 + static_cast<double>(entry.standing.edges_left));
    return std::tuple(entry.standing.broken, entry.turns > 0, entry.idle / patience, entry.turns);
  };
  const auto chosen = std::ranges::min_element(entries_, {}, urgency);
  if (chosen == entries_.end() || chosen->standing.broken) return std::nullopt;
  const bool is_first = chosen->turns == 0;
  const double left = seconds_ - elapsed;
  if (left <= (is_first ? 0 : kShortestSlice)) return std::nullopt;

  const double seconds = std::min(left, std::clamp(share_ / kSlicesPerShare, kShortestSlice,
                                                   is_first ? kLongestFirstSlice : kLongestSlice));
  // One that was cut short gets longer each time, but a slow operator cannot starve the rest.
  const double overrun = std::min(kPatience, std::max(share_, kGrace)) *
                         (chosen->standing.fuzzed ? 1 : std::exp2(std::min(chosen->turns, 10)));
  ++chosen->turns;
  chosen->idle += seconds;
  return Turn{static_cast<std::size_t>(chosen - entries_.begin()),
              {seconds, std::min(seconds + overrun, left + kGrace)},
              turns_++};
}

void Schedule::report(const Turn& turn, const Campaign::Standing& standing, double seconds_taken) {
  Entry& entry = entries_[turn.op];
  entry.standing = standing;
  entry.idle = standing.grew ? 0 : std::max(0.0, entry.idle + seconds_taken - turn.slice.seconds);
}

}  // namespace infercheck::campaign
