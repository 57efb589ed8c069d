#include "tool/runner/sites.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/runner/causes.h"
#include "tool/runner/transcript.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using protocol::Event;
using protocol::Frame;

/// For each address, its innermost frame in one of the user's files.
std::map<std::uint64_t, Frame> find_user_frames(const Workspace& workspace, const tree::Plugin& plugin,
                                                const std::set<std::uint64_t>& addresses) {
  std::map<std::uint64_t, Frame> frames;
  if (addresses.empty()) return frames;
  std::string input;
  for (const std::uint64_t address : addresses) input += fmt::format("{:#x}\n", address);
  auto address = addresses.begin();
  const auto on_line = [&](std::string_view line) {
    for (Frame& frame : protocol::parse_frames(line)) {
      const fs::path file = (workspace.tree().root / frame.file).lexically_normal();
      frame.file = file;
      if (frame.line > 0 &&
          std::find(plugin.inputs.begin(), plugin.inputs.end(), file) != plugin.inputs.end())
        frames.emplace(*address, frame);
    }
    ++address;
  };
  system::Command command{
      .arguments = {system::toolchain().symbolizer, "--output-style=JSON", "--no-debuginfod",
                    "--functions=short", "--obj=" + plugin.library.string()},
      .input = input};
  Transcript transcript(workspace, command);
  if (transcript.play(on_line)) return frames;
  command.on_line = [&](std::string_view line) {
    on_line(line);
    transcript.record(line);
  };
  const system::Completion completion = system::run(command);
  if (completion.status == 0 && address == addresses.end()) transcript.keep();
  if (completion.status != 0 && !system::interrupted())
    throw Error("llvm-symbolizer failed: " + completion.errors);
  return frames;
}

class SourceLines {
 public:
  /// With its indentation; empty past the end.
  std::string_view at(const fs::path& file, int line) {
    constexpr std::size_t kLongest = 240;
    auto [entry, is_new] = files_.try_emplace(file);
    std::vector<std::string>& lines = entry->second;
    if (is_new) {
      std::istringstream text(system::read_text(file));
      for (std::string each; std::getline(text, each);) {
        lines.push_back(
            system::decode_text(each.substr(0, std::min(each.find_last_not_of(" \t\r") + 1, kLongest))));
      }
    }
    return line >= 1 && line <= static_cast<int>(lines.size()) ? lines[line - 1] : std::string_view();
  }

  std::string trimmed(const fs::path& file, int line) {
    const std::string_view text = at(file, line);
    return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
  }

 private:
  std::map<fs::path, std::vector<std::string>> files_;
};

using Frames = std::map<std::uint64_t, Frame>;

/// A closing brace is where destructors run on the way out, which says less than any other line.
const Frame* find_site(const Frames& frames, const std::vector<std::uint64_t>& stack, SourceLines& lines) {
  const Frame* brace = nullptr;
  for (const std::uint64_t address : stack) {
    const auto found = frames.find(address);
    if (found == frames.end()) continue;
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

/// A line never ran if a block that never ran starts it. A block that starts within a line, such as the
/// failing half of a check, does not count.
void find_lines_never_run(const Workspace& workspace, const Frames& frames, const std::vector<Event>& events,
                          SourceLines& lines, OperatorSummary& summary) {
  std::map<std::pair<std::string, int>, bool> ran;
  std::set<std::pair<std::string, int>> started_by_unrun_block;
  for (const Event& event : events) {
    if (event.kind != Event::Kind::coverage) continue;
    for (const std::uint64_t address : event.stack) {
      const auto frame = frames.find(address);
      if (frame == frames.end()) continue;
      const std::pair line(frame->second.file, frame->second.line);
      const auto before = frames.find(address - 1);
      ran[line] |= event.index == 0;
      if (before == frames.end() || before->second.line != line.second) started_by_unrun_block.insert(line);
    }
  }
  summary.lines = ran.size();
  for (const auto& [line, did_run] : ran) {
    if (did_run || !started_by_unrun_block.contains(line)) continue;
    std::string text = lines.trimmed(line.first, line.second);
    if (text != "}")
      summary.lines_never_run.push_back({workspace.relative(line.first), line.second, std::move(text)});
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
                     std::vector<Event>& events, OperatorSummary& summary) {
  std::set<std::uint64_t> addresses;
  for (const Event& event : events) {
    for (const std::uint64_t address : event.stack) {
      addresses.insert(address);
      if (event.kind == Event::Kind::coverage) addresses.insert(address - 1);
    }
  }
  const Frames frames = find_user_frames(workspace, plugin, addresses);
  SourceLines lines;
  find_lines_never_run(workspace, frames, events, lines, summary);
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
