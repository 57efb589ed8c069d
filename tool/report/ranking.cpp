#include "tool/report/ranking.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

namespace infercheck::report {
namespace {

auto weight_key(const Finding& finding) {
  return std::tuple(!hits_real_networks(finding), -static_cast<int>(finding.severity),
                    -static_cast<int>(finding.trust), info(finding.cause.law).urgency, finding.cause.law);
}

std::vector<FindingGroup> group_by_site(const RunResult& run) {
  std::vector<const Finding*> fresh;
  for (const Finding& finding : run.findings) {
    if (finding.status == FindingStatus::fresh) fresh.push_back(&finding);
  }
  std::sort(fresh.begin(), fresh.end(), [](const Finding* a, const Finding* b) { return outweighs(*a, *b); });
  std::vector<FindingGroup> groups;
  std::map<std::tuple<std::string_view, int, Law>, std::size_t> group_at;
  for (const Finding* finding : fresh) {
    std::size_t index = groups.size();
    if (!finding->file.empty() && finding->line > 0) {
      index = group_at.try_emplace({finding->file, finding->line, finding->cause.law}, index).first->second;
    }
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(finding);
  }
  return groups;
}

/// Counts how often each operator has been heard.
class Turns {
 public:
  /// How many earlier groups under this heading involved the group's least heard operator.
  std::size_t take(const FindingGroup& group, int heading) {
    std::set<Key> keys;
    for (const Finding* finding : group) keys.emplace(finding->op, finding->source, heading);
    std::size_t least = SIZE_MAX;
    for (const Key& key : keys) least = std::min(least, taken_[key]++);
    return least;
  }

 private:
  using Key = std::tuple<std::string_view, std::string_view, int>;
  std::map<Key, std::size_t> taken_;
};

/// The indices of the groups, in the order in which they earn a place.
std::vector<std::size_t> order_of_turns(const std::vector<FindingGroup>& groups, bool every_severity) {
  Turns by_operator;
  Turns by_severity;
  std::array<bool, 3> severity_seen{};
  std::vector<std::tuple<int, int, std::size_t, std::size_t>> claims;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const int severity = static_cast<int>(groups[index].front()->severity);
    const bool first_of_operator = by_operator.take(groups[index], 0) == 0;
    const bool first_of_severity = !std::exchange(severity_seen[severity], true);
    const std::size_t turn = by_severity.take(groups[index], severity);
    int round = first_of_operator ? 0 : 3;
    if (!first_of_operator && every_severity && turn == 0) round = first_of_severity ? 1 : 2;
    claims.emplace_back(round, -severity, turn, index);
  }
  std::sort(claims.begin(), claims.end());
  std::vector<std::size_t> order;
  order.reserve(claims.size());
  for (const auto& claim : claims) order.push_back(std::get<3>(claim));
  return order;
}

}  // namespace

bool hits_real_networks(const Finding& finding) {
  return finding.severity == Severity::error && finding.trust >= Trust::plausible && finding.is_ordinary &&
         info(finding.cause.law).urgency != kNotUrgent;
}

bool outweighs(const Finding& a, const Finding& b) {
  if (weight_key(a) != weight_key(b)) return weight_key(a) < weight_key(b);
  return std::tie(a.op, a.source, a.file, a.line, a.cause, a.id) <
         std::tie(b.op, b.source, b.file, b.line, b.cause, b.id);
}

Selection select_findings(const RunResult& run, std::size_t limit, bool every_severity) {
  std::vector<FindingGroup> groups = group_by_site(run);
  const std::vector<std::size_t> order = order_of_turns(groups, every_severity);
  std::vector<bool> shown(groups.size());
  for (std::size_t place = 0; place < std::min(limit, order.size()); ++place) shown[order[place]] = true;
  Selection selection;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (shown[index]) {
      selection.shown.push_back(std::move(groups[index]));
    } else {
      selection.left_out.insert(selection.left_out.end(), groups[index].begin(), groups[index].end());
    }
  }
  return selection;
}

}  // namespace infercheck::report
