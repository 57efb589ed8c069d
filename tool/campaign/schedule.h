#pragma once

#include <optional>
#include <vector>

#include "tool/campaign/campaign.h"

namespace infercheck::campaign {

/// Shares a budget among operators. Each gets one slice, in order. After that the next slice goes to the one
/// whose coverage has stood still for the least time, with more patience for those that have more edges left.
class Schedule {
 public:
  struct Turn {
    std::size_t op = 0;
    /// Without its seed.
    Slice slice;
    /// Counts all turns.
    std::uint64_t number = 0;
  };

  Schedule(std::size_t operators, double seconds, std::size_t lanes);

  /// Nothing once the budget is spent.
  std::optional<Turn> next(double elapsed);
  void report(const Turn& turn, const Campaign::Standing& standing, double seconds_taken);

 private:
  struct Entry {
    Campaign::Standing standing;
    int turns = 0;
    /// Seconds given to it since it last grew.
    double idle = 0;
  };

  double seconds_;
  /// One operator's even share of the budget.
  double share_;
  std::vector<Entry> entries_;
  std::uint64_t turns_ = 0;
};

}  // namespace infercheck::campaign
