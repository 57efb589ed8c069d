#include "tool/tree/cache.h"

#include <chrono>
#include <cstdlib>

#include "core/error.h"
#include "tool/system/files.h"
#include "tool/tree/file_index.h"

namespace infercheck::tree {
namespace {

constexpr std::size_t kDigestLength = 32;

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

Cache::Cache(const fs::path& folder) : folder_(fs::absolute(folder) / "build") {
  // Workers are told of libraries in JSON.
  if (system::decode_text(folder_) != folder_.native())
    throw Error("the path of the cache " + folder.string() +
                " is not UTF-8: choose another with --cache-dir");
  std::error_code error;
  fs::create_directories(folder_ / "scratch", error);
  if (error) cannot_write(folder, error);
  remove_old_scratch(folder_ / "scratch");
  std::string pattern = folder_ / "scratch/XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) cannot_write(folder, {errno, std::generic_category()});
  scratch_ = pattern;
}

Cache::~Cache() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

std::string Cache::size_of(const std::string& name) const {
  std::error_code missing;
  return name.empty() ? "" : std::to_string(fs::file_size(product(name), missing));
}

// A record is its own digest and then fields that each end in NUL, the one byte that no path holds.
void Cache::store(const std::string& key, const Record& record) const {
  std::string text;
  const auto add = [&](const std::string& field) { text.append(field.c_str()).push_back('\0'); };
  add(record.product);
  add(size_of(record.product));
  add(record.errors);
  for (const auto& [path, digest] : record.inputs) {
    add(path);
    add(digest);
  }
  system::write_cache_file(record_file(key), system::digest(text) + text);
}

std::optional<Record> Cache::load(const std::string& key) const {
  if (!is_file(record_file(key))) return std::nullopt;
  const std::string text = system::read_bytes(record_file(key));
  std::size_t at = kDigestLength;
  if (text.size() <= at || !text.starts_with(system::digest(std::string_view(text).substr(at))))
    return std::nullopt;
  const auto next = [&] {
    std::string field = text.c_str() + std::min(at, text.size());
    at += field.size() + 1;
    return field;
  };
  Record record{.product = next()};
  if (next() != size_of(record.product)) return std::nullopt;
  system::mark_used(record_file(key));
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

}  // namespace infercheck::tree
