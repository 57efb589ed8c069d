#include "tool/report/destinations.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>

#include "core/error.h"
#include "tool/config/config.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::report {
namespace {

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
  throw Error("cannot write " + file.string() + ": " + cause);
}

/// A terminal or /dev/null does not count: no program reads it.
bool is_standard_output(const fs::path& file) {
  struct stat named{};
  struct stat output{};
  return stat(file.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 && !S_ISCHR(named.st_mode) &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

fs::path resolve(const fs::path& file) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file), error);
  return error ? file : resolved;
}

/// What a file of this name holds, if that is something that a person wrote or a run needs.
const char* precious_content(const fs::path& file) {
  const std::string name = file.filename();
  if (tree::is_code(name) || name.ends_with(".c") || name == "CMakeLists.txt" || name.ends_with(".cmake"))
    return "a source";
  if (tree::is_table(name) || name.ends_with(".cases") || name.ends_with(".corpus") ||
      name.ends_with(".findings"))
    return "a case file";
  return name == config::kConfigName ? "the configuration" : nullptr;
}

/// A report may quote the key, but not at the start of a line.
bool is_baseline(const fs::path& file) {
  return fs::is_regular_file(file) && access(file.c_str(), R_OK) == 0 && !is_standard_output(file) &&
         ("\n" + system::read_text(file)).find("\nbaseline_version") != std::string::npos;
}

void point_output_at(int descriptor) {
  std::fflush(stdout);
  dup2(descriptor, STDOUT_FILENO);
}

}  // namespace

void require_writable(const fs::path& file) {
  if (is_standard_output(file)) return;
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error && error != std::errc::no_such_file_or_directory) refuse(file, error.message());
  if (fs::is_directory(status) || !file.has_filename()) refuse(file, "it is a folder");
  for (const fs::path& name : {file, resolve(file)}) {
    if (const char* content = precious_content(name))
      refuse(file, std::string("that is the name of ") + content);
  }
  if (fs::is_other(status)) {
    if (access(file.c_str(), W_OK) != 0) refuse(file, std::strerror(errno));
    return;
  }
  // Permissions do not tell of a read-only disk, so try the folder that the writer would start in.
  fs::path folder = resolve(file).parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  std::string probe = folder / ".infercheck-XXXXXX";
  const int descriptor = mkstemp(probe.data());
  if (descriptor < 0) refuse(file, "no file can be made in " + folder.string() + ": " + std::strerror(errno));
  close(descriptor);
  unlink(probe.c_str());
}

Destinations::Destinations(std::vector<fs::path> files, const std::vector<fs::path>& others)
    : files_(std::move(files)) {
  std::set<fs::path> taken;
  bool takes_output = false;
  for (const fs::path& file : files_) {
    if (file.empty()) continue;
    require_writable(file);
    if (is_baseline(file)) refuse(file, "it is a baseline");
    const auto is_it = [&](const fs::path& other) {
      return !other.empty() && resolve(other) == resolve(file);
    };
    if (!fs::is_character_file(file) && std::ranges::any_of(others, is_it))
      refuse(file, "this run has another use for it");
    const bool is_output = is_standard_output(file);
    if (!fs::is_character_file(file) && !taken.insert(is_output ? fs::path() : resolve(file)).second)
      refuse(file, "two reports would go to it");
    takes_output |= is_output;
  }
  if (!takes_output) return;
  output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (output_ < 0) refuse("standard output", std::strerror(errno));
  point_output_at(STDERR_FILENO);
}

Destinations::~Destinations() {
  if (output_ < 0) return;
  point_output_at(output_);
  close(output_);
}

void Destinations::write(const std::function<std::string(std::size_t)>& render,
                         std::vector<std::string>& errors) const {
  if (output_ >= 0) point_output_at(output_);
  // Standard output comes last, since a reader that has gone ends the process.
  for (const bool to_output : {false, true}) {
    for (std::size_t index = 0; index < files_.size(); ++index) try {
        if (!files_[index].empty() && is_standard_output(files_[index]) == to_output)
          system::write_file(files_[index], render(index));
      } catch (const std::exception& error) {
        errors.emplace_back(error.what());
      }
  }
  if (output_ >= 0) point_output_at(STDERR_FILENO);
}

}  // namespace infercheck::report
