#include "tool/runner/coverage.h"

#include "tool/runner/user_source.h"

namespace infercheck::runner {
namespace {

/// Addresses all through the user's own blocks, since one block may hold many lines.
std::set<std::uint64_t> addresses_within(const Blocks& blocks, const Frames& starts) {
  // Without optimisation, only a bare jump is shorter.
  constexpr std::uint64_t kShortestStatement = 8;
  // Nothing says where the library's last block ends.
  constexpr std::uint64_t kLastBlockSize = 4096;
  std::set<std::uint64_t> addresses;
  for (const auto& [start, frame] : starts) {
    const auto next = blocks.upper_bound(start);
    const std::uint64_t end = next == blocks.end() || (next->first ^ start) >> protocol::kOffsetBits != 0
                                  ? start + kLastBlockSize
                                  : next->first;
    for (std::uint64_t address = start; address < end; address += kShortestStatement)
      addresses.insert(address);
  }
  return addresses;
}

}  // namespace

void find_lines_never_run(const Workspace& workspace, const compile::Plugin& plugin, const Blocks& blocks,
                          OperatorSummary& summary) {
  if (blocks.empty()) return;
  std::set<std::uint64_t> addresses;
  for (const auto& [start, did_run] : blocks) addresses.insert(start);
  const Frames starts = find_user_frames(workspace, plugin, addresses);

  std::map<std::pair<std::string, int>, bool> ran;
  for (const auto& [address, frame] : find_user_frames(workspace, plugin, addresses_within(blocks, starts))) {
    const auto& [start, did_run] = *std::prev(blocks.upper_bound(address));
    // Code that is not instrumented, such as an OpDef, may follow a function's last block.
    if (frame.line > 0 && frame.function == starts.at(start).function)
      ran[{frame.file, frame.line}] |= did_run;
  }
  SourceLines lines;
  summary.lines = 0;
  for (const auto& [line, did_run] : ran) {
    std::string text = lines.trimmed(line.first, line.second);
    // A closing brace holds only jumps and destructors.
    if (text == "}") continue;
    ++summary.lines;
    if (!did_run)
      summary.lines_never_run.push_back({workspace.relative(line.first), line.second, std::move(text)});
  }
}

}  // namespace infercheck::runner
