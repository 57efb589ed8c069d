#include "tool/cache/limits.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tool/system/descriptor.h"
#include "tool/system/files.h"

namespace infercheck::cache {
namespace {

using Clock = fs::file_time_type::clock;

/// Its time is that of the last trimming.
constexpr const char* kLockName = "infercheck.lock";
constexpr std::chrono::days kTrimEvery(1);

struct Entry {
  fs::file_time_type used;
  std::uintmax_t bytes = 0;
  fs::path path;
};

/// `--cache-dir` may name a folder that holds other things too.
bool is_named_by_digest(const fs::path& path) {
  constexpr std::size_t kDigits = 32;
  const std::string name = path.filename();
  return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) >= kDigits;
}

std::uintmax_t size_of(const fs::directory_entry& entry) {
  if (entry.is_symlink()) return 0;
  if (!entry.is_directory()) return entry.file_size();
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& inner : fs::directory_iterator(entry)) bytes += size_of(inner);
  return bytes;
}

void list_entries(const fs::path& folder, std::vector<Entry>& entries) {
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (entry.is_symlink()) continue;
    if (is_named_by_digest(entry.path())) {
      entries.push_back({entry.last_write_time(), size_of(entry), entry.path()});
    } else if (entry.path().filename().native().size() == 2) {
      list_entries(entry.path(), entries);
    }
  }
}

/// A revision loses its name first, so that a kill cannot leave a part that passes for the whole.
void remove_entry(fs::path path) {
  if (fs::is_directory(path)) {
    const fs::path doomed = path.string() + ".removed";
    fs::remove_all(doomed);
    fs::rename(path, doomed);
    path = doomed;
  }
  fs::remove_all(path);
}

bool is_due(const fs::path& lock) {
  std::error_code error;
  return std::chrono::abs(Clock::now() - fs::last_write_time(lock, error)) > kTrimEvery;
}

}  // namespace

void trim_cache(const fs::path& cache_dir, const CacheLimits& limits) try {
  std::vector<Entry> entries;
  for (const char* part : {"build/products", "build/records", "results", "revisions", "runs"})
    list_entries(cache_dir / part, entries);
  std::ranges::sort(entries, std::greater(), &Entry::used);
  const fs::file_time_type long_ago = Clock::now() - limits.unused_for;
  std::uintmax_t bytes = 0;
  for (const Entry& entry : entries) {
    bytes += entry.bytes;
    if (bytes > limits.bytes || entry.used < long_ago) remove_entry(entry.path);
  }
} catch (const fs::filesystem_error&) {
  // Another user's files, for example. The run does not depend on it.
  return;
}

void hold_cache(const fs::path& cache_dir) {
  static std::mutex mutex;
  static std::map<fs::path, system::Descriptor> held;
  const std::scoped_lock one_at_a_time(mutex);
  const fs::path file = fs::absolute(cache_dir) / kLockName;
  if (held.contains(file)) return;
  std::error_code reported_by_the_first_write;
  fs::create_directories(cache_dir, reported_by_the_first_write);
  const int lock = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  held.emplace(file, lock);
  if (lock < 0) return;
  if (is_due(file) && flock(lock, LOCK_EX | LOCK_NB) == 0) {
    trim_cache(cache_dir, {});
    system::mark_used(file);
  }
  flock(lock, LOCK_SH);
}

void note_cache_growth(const fs::path& cache_dir) {
  std::error_code ignored;
  fs::last_write_time(cache_dir / kLockName, Clock::now() - 2 * kTrimEvery, ignored);
}

}  // namespace infercheck::cache
