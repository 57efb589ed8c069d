#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/run_result.h"

namespace infercheck::gate {

struct Shard {
  /// From 1.
  std::size_t index = 1;
  std::size_t count = 1;
};

/// Reads `I/N`. Throws Error.
Shard parse_shard(std::string_view text);

/// By a hash of the name, so that an operator keeps its shard, and with it its corpus, as others come and go.
/// Operators of one name stay together, because they share their allowances.
bool is_in_shard(const std::string& op, const Shard& shard);

/// For RunResult::shard. `plan` is a digest of all that the shards of one run have in common.
std::string label_shard(const Shard& shard, const std::string& plan);

struct ShardReport {
  std::string file;
  RunResult run;
};

/// The run that the shards make up. Throws Error for a shard that is missing, repeated or of another run.
RunResult merge_shards(std::vector<ShardReport> reports);

/// Puts operators, findings and problems in an order that does not depend on how the run was divided.
void put_in_order(RunResult& run);

}  // namespace infercheck::gate
