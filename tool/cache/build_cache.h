#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/system/filesystem.h"

namespace infercheck::cache {

/// What one run of a compiler or linker gave.
struct Record {
  /// The name of its product among the cache's files; empty if it failed.
  std::string product;
  std::string errors;
  /// Every file that it read, each with its digest.
  std::vector<std::pair<std::string, std::string>> inputs;
};

/// A new folder in the cache, removed with all that it still holds. Throws Error if it cannot be made.
struct ScratchFolder {
  ScratchFolder(const fs::path& parent, const std::string& prefix);
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  fs::path path;
};

/// Records and products on disk. Each appears in one rename, so processes can share the folder and a kill
/// leaves nothing half written.
class Cache {
 public:
  /// Throws Error if the folder cannot be written.
  explicit Cache(const fs::path& folder);

  /// Nothing if the record or its product is missing or damaged.
  std::optional<Record> load(const std::string& key) const;
  void store(const std::string& key, const Record& record) const;

  /// A place for work in progress that only this object uses.
  fs::path scratch(const std::string& name) const { return scratch_.path / name; }

  /// Moves a finished file in, and returns its name: its digest and its extension.
  std::string keep(const fs::path& file) const;

  fs::path product(const std::string& name) const { return folder_ / "products" / name.substr(0, 2) / name; }

 private:
  /// The ending is the version of the format.
  fs::path record_file(const std::string& key) const {
    return folder_ / "records" / key.substr(0, 2) / (key + ".2");
  }
  bool is_intact(const std::string& name) const;

  fs::path folder_;
  ScratchFolder scratch_;
};

}  // namespace infercheck::cache
