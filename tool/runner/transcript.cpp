#include "tool/runner/transcript.h"

#include <link.h>

#include "core/error.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/memo.h"

namespace infercheck::runner {
namespace {

constexpr std::size_t kDigestLength = 32;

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

struct Identity {
  std::string stamp;
  std::string digest;
};

/// Ours goes by its bytes, so that a cache outlives a fresh installation of the same version.
const Identity& identify_program(const std::string& program) {
  static tree::Memo<Identity> identities;
  return identities.get(program, [&] {
    if (!fs::exists(program)) throw Error("the installation is incomplete: there is no " + program);
    const std::string stamp = system::stamp(program);
    const bool is_ours = fs::path(program).parent_path() == system::libexec_dir();
    return Identity{stamp,
                    system::digest((is_ours ? system::read_bytes(program) : stamp) + stamp_libraries())};
  });
}

std::string key_of(const system::Command& command) {
  std::string text = identify_program(command.arguments.at(0)).digest + system::digest(command.input);
  for (std::size_t i = 1; i < command.arguments.size(); ++i) text += command.arguments[i] + '\0';
  for (const std::string& setting : command.environment) text += setting + '\0';
  return system::digest(text);
}

}  // namespace

Transcript::Transcript(const Workspace& workspace, const system::Command& command)
    : program_(command.arguments.at(0)), may_play_(!workspace.options().rerun) {
  const std::string key = key_of(command);
  file_ = workspace.cache_dir() / "results" / key.substr(0, 2) / key;
}

bool Transcript::play(const std::function<void(std::string_view)>& on_line) const {
  std::string text;
  try {
    if (may_play_) text = system::read_bytes(file_);
  } catch (const Error&) {
    return false;
  }
  std::string_view lines = std::string_view(text).substr(std::min(kDigestLength, text.size()));
  if (!text.starts_with(system::digest(lines))) return false;
  system::mark_used(file_);
  for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; lines.remove_prefix(end + 1))
    on_line(lines.substr(0, end));
  return true;
}

void Transcript::keep() const try {
  // An upgrade during the run would file one version's answer under another's key.
  if (system::stamp(program_) == identify_program(program_).stamp)
    system::write_cache_file(file_, system::digest(lines_) + lines_);
} catch (const std::runtime_error&) {
  return;
}

}  // namespace infercheck::runner
