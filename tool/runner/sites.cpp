#include "tool/runner/sites.h"

#include <algorithm>

#include "tool/runner/causes.h"
#include "tool/runner/user_source.h"
#include "tool/system/files.h"

namespace infercheck::runner {
namespace {

using protocol::Frame;

/// A closing brace is where destructors run on the way out, which says less than any other line.
const Frame* find_site(const Frames& frames, const std::vector<std::uint64_t>& stack, SourceLines& lines) {
  const Frame* brace = nullptr;
  for (const std::uint64_t address : stack) {
    const auto found = frames.find(address);
    if (found == frames.end() || found->second.line == 0) continue;
    if (lines.trimmed(found->second.file, found->second.line) != "}") return &found->second;
    if (brace == nullptr) brace = &found->second;
  }
  return brace;
}

void place(const Workspace& workspace, const Frame& frame, SourceLines& lines, Finding& finding) {
  constexpr int kLinesBefore = 5;
  constexpr int kLinesAfter = 3;
  finding.file = workspace.relative(frame.file);
  finding.line = frame.line;
  finding.function = frame.function;
  finding.line_text = lines.trimmed(frame.file, frame.line);
  finding.excerpt_line = std::max(1, frame.line - kLinesBefore);
  for (int line = finding.excerpt_line; line <= frame.line + kLinesAfter; ++line) {
    finding.excerpt.append(lines.at(frame.file, line)).append("\n");
  }
}

/// Where the function of the witness's chip is registered.
void place_at_tiling(const Workspace& workspace, const compile::Plugin& plugin, Finding& finding) {
  const auto is_named = [&](const std::string& chip) {
    return finding.witness.contains(" on " + chip + " ");
  };
  const auto found = std::ranges::find_if(
      plugin.tiling, [&](const auto& it) { return std::ranges::any_of(it.chips, is_named); });
  const fs::path& source = (found == plugin.tiling.end() ? plugin.tiling[0] : *found).source;
  const std::string text = system::read_text(source);
  const std::size_t at = text.rfind("(" + finding.op);
  finding.file = workspace.relative(source);
  finding.line =
      at == std::string::npos ? 1 : 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
}

}  // namespace

void locate_findings(const Workspace& workspace, const tree::Operator& op, const compile::Plugin& plugin,
                     WorkerRun& run) {
  std::vector<TracedFinding*> all;
  all.reserve(run.findings.size());
  for (TracedFinding& found : run.findings) all.push_back(&found);
  for (protocol::Answer& answer : run.answers) {
    if (answer.fault) all.push_back(&*answer.fault);
  }
  for (protocol::Replayed& replayed : run.replays) {
    for (TracedFinding& found : replayed.findings) all.push_back(&found);
  }
  std::set<std::uint64_t> addresses;
  for (const TracedFinding* found : all) addresses.insert(found->stack.begin(), found->stack.end());
  for (const TracedDifference& found : run.differences)
    addresses.insert(found.stack.begin(), found.stack.end());
  const Frames frames = find_user_frames(workspace, plugin, addresses);

  SourceLines lines;
  const std::string source = workspace.relative(op.source);
  for (TracedFinding* found : all) {
    Finding& finding = found->finding;
    finding.source = source;
    const Frame* site = find_site(frames, found->stack, lines);
    // The commonest refusal changes with the seed, and the id must not.
    if (site != nullptr &&
        (finding.cause.aspect == Aspect::nothing_accepted || finding.cause.aspect == Aspect::never_tiled)) {
      finding.message += ", from " + workspace.relative(site->file) + ":" + std::to_string(site->line) +
                         ":\n" + std::string(lines.trimmed(site->file, site->line));
      site = nullptr;
    }
    if (site != nullptr) {
      place(workspace, *site, lines, finding);
    } else if (finding.cause.law != Law::expectation && asks_for_tiling(finding.witness) &&
               !plugin.tiling.empty()) {
      place_at_tiling(workspace, plugin, finding);
    } else if (finding.cause.law != Law::expectation) {
      finding.file = source;
      finding.line = op.line;
    }
    finding.id = identify(finding);
  }
  for (auto& [difference, stack, implausibility] : run.differences) {
    const Frame* site = find_site(frames, stack, lines);
    difference.source = source;
    difference.file = site != nullptr ? workspace.relative(site->file) : source;
    difference.line = site != nullptr ? site->line : op.line;
  }
}

}  // namespace infercheck::runner
