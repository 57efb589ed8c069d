#include "tool/runner/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "tool/system/files.h"

namespace infercheck::runner {

std::string identify(const Finding& finding) {
  constexpr std::size_t kDigits = 8;
  return system::digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", finding.source, finding.op,
                                    name_of(finding.cause.law), detail_of(finding.cause), finding.file,
                                    finding.function, finding.line_text))
      .substr(0, kDigits);
}

void keep_best_findings(std::vector<TracedFinding>& findings) {
  std::map<std::tuple<std::string, int, Law, std::string>, TracedFinding*> best;
  for (TracedFinding& found : findings) {
    const Finding& finding = found.finding;
    TracedFinding*& holder = best[{finding.file, finding.line, finding.cause.law, detail_of(finding.cause)}];
    if (holder == nullptr || is_better_witness(found, *holder)) holder = &found;
  }
  std::vector<TracedFinding> kept;
  kept.reserve(best.size());
  for (const auto& [key, found] : best) kept.push_back(std::move(*found));
  findings = std::move(kept);
}

std::vector<Finding> merge_findings(std::vector<TracedFinding> findings) {
  keep_best_findings(findings);
  const auto blames_several = [](const Finding& it) {
    return it.cause.culprit.kind == Culprit::Kind::several;
  };
  std::vector<Finding> merged;
  std::set<std::string> ids;
  for (const TracedFinding& found : findings) {
    const auto is_simpler = [&](const TracedFinding& other) {
      return !blames_several(other.finding) && same_cause(other.finding, found.finding) &&
             other.finding.severity >= found.finding.severity;
    };
    if (blames_several(found.finding) && std::ranges::any_of(findings, is_simpler)) continue;
    std::string& id = merged.emplace_back(found.finding).id;
    // One function can hold the same line twice.
    while (!ids.insert(id).second) id = system::digest(id).substr(0, id.size());
  }
  return merged;
}

}  // namespace infercheck::runner
