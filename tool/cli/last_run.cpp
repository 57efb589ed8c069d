#include "tool/cli/last_run.h"

#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"

namespace infercheck::cli {
namespace {

/// It holds the replay options on one line, then the report.
fs::path file_for(const fs::path& cache_dir, const fs::path& folder) {
  return (cache_dir.empty() ? system::default_cache_dir() : cache_dir) / "runs" /
         system::digest(folder.native());
}

RunResult parse_report(const fs::path& file, std::string_view json) {
  try {
    return protocol::parse_run(json);
  } catch (const Error& error) {
    throw Error("cannot read the report " + file.string() + ": " + error.what());
  }
}

}  // namespace

void keep_last_run(const fs::path& cache_dir, const LastRun& last) {
  system::write_cache_file(file_for(cache_dir, fs::current_path()),
                           last.replay_options + "\n" + protocol::to_json(last.run));
}

LastRun find_last_run(const fs::path& cache_dir) {
  fs::path folder = fs::current_path();
  for (; !fs::exists(file_for(cache_dir, folder)); folder = folder.parent_path()) {
    if (folder.has_relative_path()) continue;
    throw Error(
        "no check or fuzz has run in this folder or above it: run one, repeat its --cache-dir, or give its "
        "JSON report with --report FILE");
  }
  const fs::path file = file_for(cache_dir, folder);
  const std::string text = system::read_bytes(file);
  const std::size_t end = std::min(text.find('\n'), text.size());
  LastRun last{parse_report(file, std::string_view(text).substr(end)), text.substr(0, end)};
  if (folder != fs::current_path()) last.run.root = fs::proximate(folder / last.run.root);
  return last;
}

RunResult read_report(const fs::path& file) { return parse_report(file, system::read_text(file)); }

}  // namespace infercheck::cli
