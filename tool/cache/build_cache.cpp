#include "tool/cache/build_cache.h"

#include <chrono>
#include <cstdlib>

#include "core/error.h"
#include "tool/cache/entry.h"
#include "tool/system/files.h"

namespace infercheck::cache {
namespace {

[[noreturn]] void cannot_write(const fs::path& folder, const std::error_code& error) {
  throw Error("cannot write to the cache " + folder.string() + ": " + error.message() +
              " (choose another with --cache-dir)");
}

/// What killed processes left behind.
void remove_old_scratch(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(7);
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.last_write_time(error) < long_ago && !error) fs::remove_all(entry, error);
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent, const std::string& prefix) {
  std::error_code error;
  fs::create_directories(parent, error);
  std::string pattern = parent / (prefix + "XXXXXX");
  if (error || mkdtemp(pattern.data()) == nullptr)
    cannot_write(parent, error ? error : std::error_code(errno, std::generic_category()));
  path = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Cache::Cache(const fs::path& folder)
    : folder_(fs::absolute(folder) / "build"), scratch_(folder_ / "scratch", "") {
  // Workers are told of libraries in JSON.
  if (system::decode_text(folder_) != folder_.native())
    throw Error("the path of the cache " + folder.string() +
                " is not UTF-8: choose another with --cache-dir");
  remove_old_scratch(folder_ / "scratch");
}

bool Cache::is_intact(const std::string& name) const try {
  return name.starts_with(system::digest(system::read_bytes(product(name))));
} catch (const Error&) {
  return false;
}

// A record is fields that each end in NUL, the one byte that no path holds.
void Cache::store(const std::string& key, const Record& record) const {
  std::string text;
  const auto add = [&](const std::string& field) { text.append(field.c_str()).push_back('\0'); };
  add(record.product);
  add(record.errors);
  for (const auto& [path, digest] : record.inputs) {
    add(path);
    add(digest);
  }
  write_entry(record_file(key), text);
}

std::optional<Record> Cache::load(const std::string& key) const {
  const std::string text = read_entry(record_file(key)).value_or("");
  if (text.empty()) return std::nullopt;
  std::size_t at = 0;
  const auto next = [&] {
    std::string field = text.c_str() + std::min(at, text.size());
    at += field.size() + 1;
    return field;
  };
  Record record{.product = next()};
  if (!record.product.empty() && !is_intact(record.product)) return std::nullopt;
  if (!record.product.empty()) system::mark_used(product(record.product));
  record.errors = next();
  while (at < text.size()) record.inputs.push_back({next(), next()});
  return record;
}

std::string Cache::keep(const fs::path& file) const {
  std::string name = system::digest(system::read_bytes(file)) + file.extension().string();
  std::error_code error;
  fs::create_directories(product(name).parent_path(), error);
  if (!error) fs::rename(file, product(name), error);
  if (error) cannot_write(folder_, error);
  return name;
}

}  // namespace infercheck::cache
