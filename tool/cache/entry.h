#pragma once

#include <optional>

#include "core/error.h"
#include "tool/system/files.h"

// A file in the cache begins with the digest of the rest, so that a damaged one reads as missing.
namespace infercheck::cache {

/// Throws Error.
inline void write_entry(const std::filesystem::path& file, const std::string& content) {
  system::write_cache_file(file, system::digest(content) + content);
}

inline std::optional<std::string> read_entry(const std::filesystem::path& file) try {
  constexpr std::size_t kDigestLength = 32;
  const std::string text = system::read_bytes(file);
  std::string content = text.substr(std::min(kDigestLength, text.size()));
  if (!text.starts_with(system::digest(content))) return std::nullopt;
  system::mark_used(file);
  return content;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace infercheck::cache
