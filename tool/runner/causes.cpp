#include "tool/runner/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "tool/system/files.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

bool is_about_several_inputs(const Finding& finding) { return finding.detail.ends_with(kSeveralUnknowns); }

using Place = std::tuple<std::string, int, Law>;

/// A cause is a place and a detail.
std::map<std::pair<Place, std::string>, const Event*> best_by_cause(const std::vector<Event>& events) {
  const auto merit = [](const Event& event) {
    const Finding& finding = event.finding;
    const auto length = static_cast<std::ptrdiff_t>(finding.witness.size());
    return std::tuple(finding.severity, finding.trust, -event.oddness, -length,
                      std::string_view(finding.witness));
  };
  std::map<std::pair<Place, std::string>, const Event*> best;
  for (const Event& event : events) {
    if (event.kind != Event::Kind::finding) continue;
    const Finding& finding = event.finding;
    const Event*& holder = best[{{finding.file, finding.line, finding.law}, finding.detail}];
    if (holder == nullptr || merit(event) > merit(*holder)) holder = &event;
  }
  return best;
}

}  // namespace

std::string identify(const Finding& finding) {
  constexpr std::size_t kDigits = 8;
  return system::digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", finding.source, finding.op,
                                    name_of(finding.law), finding.detail, finding.file, finding.function,
                                    finding.line_text))
      .substr(0, kDigits);
}

void keep_best_findings(std::vector<Event>& events) {
  std::vector<bool> is_best(events.size());
  for (const auto& [cause, event] : best_by_cause(events)) is_best[event - events.data()] = true;
  std::vector<Event> kept;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (is_best[i] || events[i].kind != Event::Kind::finding) kept.push_back(std::move(events[i]));
  }
  kept.shrink_to_fit();
  events = std::move(kept);
}

std::vector<Finding> merge_findings(const std::vector<Event>& events) {
  const auto best = best_by_cause(events);
  std::map<Place, Severity> explained_by_one_input;
  for (const auto& [cause, event] : best) {
    if (is_about_several_inputs(event->finding)) continue;
    Severity& severity = explained_by_one_input[cause.first];
    severity = std::max(severity, event->finding.severity);
  }

  std::vector<Finding> findings;
  std::set<std::string> ids;
  for (const auto& [cause, event] : best) {
    Finding finding = event->finding;
    const auto simpler = explained_by_one_input.find(cause.first);
    if (is_about_several_inputs(finding) && simpler != explained_by_one_input.end() &&
        simpler->second >= finding.severity)
      continue;
    // One function can hold the same line twice.
    while (!ids.insert(finding.id).second)
      finding.id = system::digest(finding.id).substr(0, finding.id.size());
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace infercheck::runner
