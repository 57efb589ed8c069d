#include "tool/runner/sites.h"

#include <algorithm>

#include "tool/runner/causes.h"
#include "tool/runner/user_source.h"

namespace infercheck::runner {
namespace {

using protocol::Event;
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

/// A second operator of one name is often a narrower one, such as an Add that does not broadcast. Our model
/// was then chosen by the name alone, and disagreeing with it proves no fault.
void doubt_model_of_namesake(const Workspace& workspace, const tree::Operator& op, Finding& finding) {
  const bool is_identity = finding.law >= Law::commutative && finding.law <= Law::unknown_rank;
  if (finding.severity != Severity::error || (finding.law != Law::reference && !is_identity)) return;
  protocol::Job settings;
  workspace.configure(op, settings);
  if (!op.model.empty() || !settings.family.empty()) return;
  if (const tree::Operator* principal = workspace.principal_namesake(op)) {
    finding.severity = Severity::warning;
    finding.message += " (if it means the same as " + workspace.relative(principal->source) + ")";
  }
}

}  // namespace

void locate_findings(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                     std::vector<Event>& events) {
  std::set<std::uint64_t> addresses;
  for (const Event& event : events) {
    if (event.failed) addresses.insert(event.stack.begin(), event.stack.end());
  }
  const Frames frames = find_user_frames(workspace, plugin, addresses);
  SourceLines lines;
  const std::string source = workspace.relative(op.source);
  for (Event& event : events) {
    if (!event.failed) continue;
    Finding& finding = event.finding;
    finding.source = source;
    if (const Frame* site = find_site(frames, event.stack, lines)) {
      place(workspace, *site, lines, finding);
    } else if (finding.law != Law::expectation) {
      finding.file = finding.source;
      finding.line = op.line;
    }
    doubt_model_of_namesake(workspace, op, finding);
    finding.id = identify(finding);
  }
}

}  // namespace infercheck::runner
