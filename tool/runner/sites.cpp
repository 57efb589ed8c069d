#include "tool/runner/sites.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;
using protocol::Frame;

/// For each address, its innermost frame in one of the user's files.
std::map<std::uint64_t, Frame> find_user_frames(const fs::path& root, const tree::Plugin& plugin,
                                                const std::set<std::uint64_t>& addresses) {
  std::map<std::uint64_t, Frame> frames;
  if (addresses.empty()) return frames;
  std::string input;
  for (const std::uint64_t address : addresses) input += fmt::format("{:#x}\n", address);
  auto address = addresses.begin();
  const auto on_line = [&](std::string_view line) {
    for (Frame& frame : protocol::parse_frames(line)) {
      const fs::path file = (root / frame.file).lexically_normal();
      frame.file = file;
      if (frame.line > 0 &&
          std::find(plugin.inputs.begin(), plugin.inputs.end(), file) != plugin.inputs.end())
        frames.emplace(*address, frame);
    }
    ++address;
  };
  const system::Completion completion =
      system::run({.arguments = {system::toolchain().symbolizer, "--output-style=JSON", "--no-debuginfod",
                                 "--functions=short", "--obj=" + plugin.library.string()},
                   .input = input,
                   .on_line = on_line});
  if (completion.status != 0 && !system::interrupted())
    throw Error("llvm-symbolizer failed: " + completion.errors);
  return frames;
}

class SourceLines {
 public:
  std::string at(const fs::path& file, int line) {
    constexpr std::size_t kLongest = 240;
    auto [entry, is_new] = texts_.try_emplace(file);
    if (is_new) entry->second = system::read_text(file);
    std::string_view rest = entry->second;
    for (; line > 1 && !rest.empty(); --line)
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return system::decode_text(
        std::string(rest.substr(0, std::min(rest.find_last_not_of(" \t\r") + 1, kLongest))));
  }

 private:
  std::map<fs::path, std::string> texts_;
};

bool is_about_several_inputs(const Finding& finding) { return finding.detail.ends_with(kSeveralUnknowns); }

}  // namespace

std::string identify(const Finding& finding) {
  constexpr std::size_t kDigits = 8;
  return system::digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", finding.source, finding.op,
                                    name_of(finding.law), finding.detail, finding.file, finding.function,
                                    finding.line_text))
      .substr(0, kDigits);
}

void locate_findings(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                     std::vector<Event>& events) {
  std::set<std::uint64_t> addresses;
  for (const Event& event : events) addresses.insert(event.stack.begin(), event.stack.end());
  const std::map<std::uint64_t, Frame> frames = find_user_frames(workspace.tree().root, plugin, addresses);
  SourceLines lines;
  for (Event& event : events) {
    if (!event.failed) continue;
    Finding& finding = event.finding;
    finding.source = workspace.relative(op.source);
    const auto site = std::find_if(event.stack.begin(), event.stack.end(),
                                   [&](std::uint64_t address) { return frames.contains(address); });
    if (site != event.stack.end()) {
      const Frame& frame = frames.at(*site);
      finding.file = workspace.relative(frame.file);
      finding.line = frame.line;
      finding.function = frame.function;
      finding.line_text = lines.at(frame.file, frame.line);
    } else if (finding.law != Law::expectation) {
      finding.file = finding.source;
      finding.line = op.line;
    }
    finding.id = identify(finding);
  }
}

std::vector<Finding> merge_findings(const std::vector<Event>& events) {
  using Place = std::tuple<std::string, int, Law>;
  const auto merit = [](const Event& event) {
    const Finding& finding = event.finding;
    const auto length = static_cast<std::ptrdiff_t>(finding.witness.size());
    return std::tuple(finding.severity, finding.trust, -event.oddness, -length,
                      std::string_view(finding.witness));
  };
  std::map<std::pair<Place, std::string>, const Event*> best;
  std::map<Place, Severity> explained_by_one_input;
  for (const Event& event : events) {
    if (event.kind != Event::Kind::finding) continue;
    const Finding& finding = event.finding;
    const Place place{finding.file, finding.line, finding.law};
    const Event*& holder = best[{place, finding.detail}];
    if (holder == nullptr || merit(event) > merit(*holder)) holder = &event;
    if (is_about_several_inputs(finding)) continue;
    Severity& severity = explained_by_one_input[place];
    severity = std::max(severity, finding.severity);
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
