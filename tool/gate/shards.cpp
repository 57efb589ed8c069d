#include "tool/gate/shards.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "core/error.h"
#include "core/list.h"
#include "core/text/escape.h"
#include "tool/system/files.h"

namespace infercheck::gate {
namespace {

constexpr std::string_view kPlanMark = " of run ";
constexpr std::size_t kMostShards = 10'000;

/// 0 if the text is no number.
std::size_t read_number(std::string_view text) {
  std::size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

Shard shard_of(const ShardReport& report) {
  const std::string& label = report.run.shard;
  if (label.empty()) throw Error(report.file + " is no shard's report: it was written without --shard");
  try {
    return parse_shard(std::string_view(label).substr(0, label.find(kPlanMark)));
  } catch (const Error& error) {
    throw Error(report.file + ": " + error.what());
  }
}

/// All that follows the shard's own number.
auto plan_of(const RunResult& run) {
  return std::tuple(run.command, run.seed, run.shard.substr(run.shard.find('/')));
}

/// The reports by shard.
std::map<std::size_t, ShardReport*> check_complete(std::vector<ShardReport>& reports) {
  const std::size_t count = shard_of(reports.at(0)).count;
  std::map<std::size_t, ShardReport*> by_index;
  for (ShardReport& report : reports) {
    const std::size_t index = shard_of(report).index;
    if (plan_of(report.run) != plan_of(reports[0].run)) {
      throw Error(report.file + " and " + reports[0].file +
                  " are shards of different runs: their commands, options, shard counts, sources or "
                  "baselines differ");
    }
    const auto [holder, is_new] = by_index.emplace(index, &report);
    if (!is_new)
      throw Error(holder->second->file + " and " + report.file + " are both shard " + std::to_string(index));
  }
  std::string missing;
  for (std::size_t index = 1; index <= count; ++index) {
    if (!by_index.contains(index))
      missing += (missing.empty() ? "" : ", ") + std::to_string(index) + "/" + std::to_string(count);
  }
  if (!missing.empty()) throw Error("there is no report of shard " + missing);
  return by_index;
}

/// The items of one operator keep their order.
template <typename T>
void group_by_operator(std::vector<T>& items) {
  std::map<std::pair<std::string, std::string>, std::vector<T>> groups;
  for (T& item : items) groups[{item.source, item.op}].push_back(std::move(item));
  items.clear();
  for (auto& [key, group] : groups) append(items, std::move(group));
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Shard shard{read_number(text.substr(0, slash)),
                    slash == std::string_view::npos ? 0 : read_number(text.substr(slash + 1))};
  if (shard.index < 1 || shard.index > shard.count || shard.count > kMostShards)
    throw Error("a shard is I/N, with I from 1 to N and N at most 10000, not " + cite(text));
  return shard;
}

bool is_in_shard(const std::string& op, const Shard& shard) {
  return std::stoull(system::digest(op).substr(0, 15), nullptr, 16) % shard.count == shard.index - 1;
}

std::string label_shard(const Shard& shard, const std::string& plan) {
  return std::to_string(shard.index) + "/" + std::to_string(shard.count) + std::string(kPlanMark) + plan;
}

RunResult merge_shards(std::vector<ShardReport> reports) {
  const std::map<std::size_t, ShardReport*> shards = check_complete(reports);
  const RunResult& first = shards.at(1)->run;
  RunResult merged{.command = first.command, .root = first.root, .seed = first.seed};
  for (const auto& [index, report] : shards) {
    merged.seconds += report->run.seconds;
    append(merged.problems, std::move(report->run.problems));
    append(merged.operators, std::move(report->run.operators));
    append(merged.findings, std::move(report->run.findings));
    append(merged.unchecked, std::move(report->run.unchecked));
  }
  put_in_order(merged);
  return merged;
}

void put_in_order(RunResult& run) {
  group_by_operator(run.operators);
  group_by_operator(run.findings);
  std::ranges::sort(run.unchecked);
  // By file, then by line, whatever its number of digits.
  const auto place = [](std::string_view problem) {
    const std::size_t colon = std::min(problem.find(':'), problem.size());
    const std::string_view rest = problem.substr(std::min(colon + 1, problem.size()));
    return std::tuple(problem.substr(0, colon), read_number(rest.substr(0, rest.find(':'))), rest);
  };
  std::sort(run.problems.begin(), run.problems.end(),
            [&](const std::string& a, const std::string& b) { return place(a) < place(b); });
  run.problems.erase(std::unique(run.problems.begin(), run.problems.end()), run.problems.end());
}

}  // namespace infercheck::gate
