#pragma once

#include <chrono>
#include <cstdint>

#include "tool/system/filesystem.h"

namespace infercheck::cache {

struct CacheLimits {
  std::chrono::hours unused_for = std::chrono::days(30);
  std::uintmax_t bytes = std::uintmax_t{5} << 30;
};

/// Keeps every process from trimming the cache until this one ends. Before that it trims the cache itself, if
/// that is due and no other process holds it. A cache that cannot be written is left alone.
void hold_cache(const fs::path& cache_dir);

/// Makes trimming due at once, rather than a day after the last.
void note_cache_growth(const fs::path& cache_dir);

/// Removes the builds, results, runs and revisions that are past the limits, least recently used first.
/// Fuzzing's findings and files that are not ours stay.
void trim_cache(const fs::path& cache_dir, const CacheLimits& limits);

}  // namespace infercheck::cache
