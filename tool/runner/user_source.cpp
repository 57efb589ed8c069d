#include "tool/runner/user_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/error.h"
#include "tool/cache/result_cache.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"

namespace infercheck::runner {

constexpr std::uint64_t kLibrarySpan = std::uint64_t{1} << protocol::kOffsetBits;

static void symbolize(const Workspace& workspace, const compile::Plugin& plugin, const fs::path& library,
                      const auto& addresses, Frames& frames) {
  if (addresses.empty()) return;
  std::string input;
  for (const std::uint64_t address : addresses) input += fmt::format("{:#x}\n", address % kLibrarySpan);
  auto address = addresses.begin();
  const auto on_line = [&](std::string_view line) {
    for (protocol::Frame& frame : protocol::parse_frames(line)) {
      const fs::path file = (workspace.tree().root / frame.file).lexically_normal();
      if (std::find(plugin.inputs.begin(), plugin.inputs.end(), file) == plugin.inputs.end()) continue;
      frame.file = file;
      frames[*address] = frame;
      if (frame.line > 0) break;
    }
    ++address;
  };
  const system::Completion completion =
      cache::run_cached(workspace.cache_dir(), workspace.options().rerun,
                        {.arguments = {system::toolchain().symbolizer, "--output-style=JSON",
                                       "--no-debuginfod", "--functions=short", "--obj=" + library.string()},
                         .input = input,
                         .on_line = on_line},
                        [&] { return address == addresses.end(); });
  if (completion.status != 0 && !system::interrupted())
    throw Error("llvm-symbolizer failed: " + completion.errors);
}

Frames find_user_frames(const Workspace& workspace, const compile::Plugin& plugin,
                        const std::set<std::uint64_t>& addresses) {
  Frames frames;
  for (std::size_t number = 0; number <= plugin.tiling.size(); ++number) {
    symbolize(workspace, plugin, number == 0 ? plugin.library : plugin.tiling[number - 1].library,
              std::ranges::subrange(addresses.lower_bound(number * kLibrarySpan),
                                    addresses.lower_bound((number + 1) * kLibrarySpan)),
              frames);
  }
  return frames;
}

std::string_view SourceLines::at(const fs::path& file, int line) {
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

std::string SourceLines::trimmed(const fs::path& file, int line) {
  const std::string_view text = at(file, line);
  return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

}  // namespace infercheck::runner
