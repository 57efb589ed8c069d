#include "tool/system/files.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <array>
#include <cstdio>
#include <tuple>

#include "core/error.h"
#include "tool/system/descriptor.h"

namespace infercheck::system {
namespace {

constexpr std::size_t kLargestFile = std::size_t{1} << 30;

[[noreturn]] void fail(const char* action, const fs::path& file, const std::string& cause) {
  throw Error(std::string("cannot ") + action + " " + file.string() + ": " + cause);
}

std::string take(char* text) {
  std::string copy = text;
  g_free(text);
  return copy;
}

/// GLib would stop at an unpaired surrogate and at NUL, and so lose the rest of the file.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> gunichar {
    if (at + 1 >= bytes.size()) return 0xFFFD;
    return guchar(bytes[at + !big_endian]) << 8 | guchar(bytes[at + big_endian]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    gunichar code = unit(at);
    if (code >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    std::array<char, 6> encoded{};
    text.append(encoded.data(), g_unichar_to_utf8(g_unichar_validate(code) ? code : 0xFFFD, encoded.data()));
  }
  return text;
}

/// The standard stream that is this very file, as with `--json /dev/stdout > log`, or -1.
int standard_stream(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status{};
    if (fstat(stream, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino) {
      return stream;
    }
  }
  return -1;
}

fs::path follow_links(const fs::path& file) {
  fs::path target = file;
  std::error_code error;
  for (int hops = 0; fs::is_symlink(target, error); ++hops) {
    if (hops == 40) fail("write", file, g_strerror(ELOOP));
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

void replace(const fs::path& file, std::string_view content, GFileSetContentsFlags flags, mode_t mode) {
  std::error_code folder_error;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), folder_error);
  if (folder_error) fail("write", file, folder_error.message());
  GError* error = nullptr;
  if (g_file_set_contents_full(file.c_str(), content.empty() ? "" : content.data(), content.size(), flags,
                               mode, &error)) {
    return;
  }
  const std::string cause = error->message;
  g_error_free(error);
  fail("write", file, cause);
}

}  // namespace

std::string read_bytes(const fs::path& file) {
  const Descriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (source.number() < 0 || fstat(source.number(), &status) != 0) fail("read", file, g_strerror(errno));
  std::string bytes;
  std::size_t filled = 0;
  // A pipe has no size, so the buffer grows until the end shows.
  for (std::size_t expected = status.st_size;; expected = std::max(expected, filled)) {
    if (expected > kLargestFile) fail("read", file, "it is larger than 1 GiB");
    if (filled == bytes.size()) bytes.resize(std::min(std::max(expected, 2 * filled), kLargestFile) + 1);
    const ssize_t count = read(source.number(), bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read", file, g_strerror(errno));
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = from_utf16(std::string_view(bytes).substr(2), bytes[0] == '\xFE');
  } else if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.erase(0, 3);
  }
  if (g_utf8_validate_len(bytes.data(), bytes.size(), nullptr)) return bytes;
  return take(g_utf8_make_valid(bytes.data(), bytes.size()));
}

std::string read_text(const fs::path& file) { return decode_text(read_bytes(file)); }

void write_file(const fs::path& file, std::string_view content) {
  struct stat status{};
  const bool exists = stat(file.c_str(), &status) == 0;
  const int stream = exists ? standard_stream(status) : -1;
  if (stream < 0 && (!exists || S_ISREG(status.st_mode))) {
    const auto flags = GFileSetContentsFlags(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE);
    replace(follow_links(file), content, flags, exists ? status.st_mode & 0777 : 0666);
    if (!exists) return;
    // The new file has lost what the umask takes. Only root can give it back to another owner.
    if (chown(file.c_str(), status.st_uid, status.st_gid) != 0)
      std::ignore = chown(file.c_str(), -1, status.st_gid);
    chmod(file.c_str(), status.st_mode & 07777);
    return;
  }
  std::fflush(nullptr);
  const Descriptor sink(stream < 0 ? open(file.c_str(), O_WRONLY | O_CLOEXEC)
                                   : fcntl(stream, F_DUPFD_CLOEXEC, 0));
  if (sink.number() < 0 || !sink.write_all(content)) fail("write", file, g_strerror(errno));
}

void write_cache_file(const fs::path& file, std::string_view content) {
  // With these flags GLib syncs only when it replaces a file, which a cache seldom does.
  replace(file, content,
          GFileSetContentsFlags(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING), 0666);
}

void mark_used(const fs::path& entry) { utimensat(AT_FDCWD, entry.c_str(), nullptr, 0); }

bool matches_glob(const std::string& glob, const std::string& text) {
  return g_pattern_match_simple(glob.c_str(), text.c_str());
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return take(
      g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64));
}

}  // namespace infercheck::system
