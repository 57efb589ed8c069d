#include "tool/cache/result_cache.h"

#include <link.h>

#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/cache/entry.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/memo.h"

namespace infercheck::cache {
namespace {

constexpr std::size_t kMostBytesKept = 64 << 20;

/// Our programs load the same C and C++ libraries as this one.
std::string stamp_libraries() {
  std::string stamps;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
        std::error_code missing;
        if (fs::exists(library->dlpi_name, missing))
          *static_cast<std::string*>(data) += system::stamp(library->dlpi_name);
        return 0;
      },
      &stamps);
  return stamps;
}

struct ProgramVersion {
  std::string stamp;
  std::string digest;
};

/// Ours goes by its bytes, so that a cache outlives a fresh installation of the same version.
const ProgramVersion& identify_program(const std::string& program) {
  static system::Memo<ProgramVersion> versions;
  return versions.get(program, [&] {
    if (!fs::exists(program)) throw Error("the installation is incomplete: there is no " + program);
    const std::string stamp = system::stamp(program);
    const bool is_ours = fs::path(program).parent_path() == system::libexec_dir();
    return ProgramVersion{
        stamp, system::digest((is_ours ? system::read_bytes(program) : stamp) + stamp_libraries())};
  });
}

std::string key_of(const system::Command& command) {
  std::string text = identify_program(command.arguments.at(0)).digest + system::digest(command.input);
  for (std::size_t i = 1; i < command.arguments.size(); ++i) text += command.arguments[i] + '\0';
  for (const std::string& setting : command.environment) text += setting + '\0';
  return system::digest(text);
}

}  // namespace

system::Completion run_cached(const fs::path& cache_dir, bool rerun, system::Command command,
                              const std::function<bool()>& would_repeat) {
  const std::string key = key_of(command);
  const fs::path file = cache_dir / "results" / key.substr(0, 2) / key;
  const auto on_line = command.on_line;
  if (const std::optional<std::string> kept = rerun ? std::nullopt : read_entry(file)) {
    for (const std::string& line : split(*kept, "\n")) on_line(line);
    return {};
  }
  std::string lines;
  command.on_line = [&](std::string_view line) {
    on_line(line);
    if (lines.size() < kMostBytesKept) lines.append(line).push_back('\n');
  };
  system::Completion completion = system::run(command);
  if (completion.status != 0 || lines.size() >= kMostBytesKept || !would_repeat()) return completion;
  try {
    // An upgrade during the run would file one version's answer under another's key.
    const std::string& program = command.arguments[0];
    if (system::stamp(program) == identify_program(program).stamp) write_entry(file, lines);
  } catch (const std::runtime_error&) {
    // A full or read-only cache loses only time.
    return completion;
  }
  return completion;
}

}  // namespace infercheck::cache
