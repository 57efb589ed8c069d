#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Each function throws Error with the path and the cause.
namespace infercheck::system {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& file);

/// A user's text file as UTF-8 with no byte order mark. Refuses a file above 1 GiB.
std::string read_text(const fs::path& file);

/// Replaces the file in one step, making its folder if needed: a reader sees the old content or the new,
/// whatever happens to the writer or the disk.
void write_file(const fs::path& file, std::string_view content);

/// 32 hexadecimal digits; for caches and identifiers, not for security.
std::string digest(std::string_view bytes);

}  // namespace infercheck::system
