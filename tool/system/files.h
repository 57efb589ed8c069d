#pragma once

#include <string>
#include <string_view>

#include "tool/system/filesystem.h"

// Each function throws Error with the path and the cause.
namespace infercheck::system {

std::string read_bytes(const fs::path& file);

/// A user's text file as UTF-8 with no byte order mark. Reads UTF-8 and, by its mark, UTF-16; other bytes
/// become U+FFFD. Refuses a file above 1 GiB.
std::string read_text(const fs::path& file);

/// Replaces the file in one step, making its folder if needed: a reader sees the old content or the new,
/// whatever happens to the writer or the disk. It keeps its mode. A symbolic link is followed; a device or a
/// pipe is written to.
void write_file(const fs::path& file, std::string_view content);

/// As write_file, without waiting for the disk: a power cut may leave the file empty.
void write_cache_file(const fs::path& file, std::string_view content);

/// Sets a cache entry's time to now, which keeps it from being trimmed. It never throws.
void mark_used(const fs::path& entry);

/// The bytes as read_text would give them.
std::string decode_text(std::string bytes);

/// `*` matches any text, `/` included, and `?` one character.
bool matches_glob(const std::string& glob, const std::string& text);

/// 32 hexadecimal digits; for caches and identifiers, not for security.
std::string digest(std::string_view bytes);

}  // namespace infercheck::system
