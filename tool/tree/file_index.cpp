#include "tool/tree/file_index.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "tool/system/filesystem.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

enum class Walk { everything, shared };

struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  std::vector<std::string> linked_folders;
  bool has_cmake_cache = false;
  int error = 0;
};

void add_entry(Listing& listing, std::string path, unsigned char type) {
  const bool linked = type == DT_LNK || (type == DT_UNKNOWN && fs::is_symlink(path));
  if (struct stat status{}; (linked || type == DT_UNKNOWN) && stat(path.c_str(), &status) == 0) {
    type = IFTODT(status.st_mode);
  }
  if (type == DT_DIR) {
    (linked ? listing.linked_folders : listing.folders).push_back(std::move(path));
  } else if (type == DT_REG && (is_source(path) || is_header(path) || holds_cases(path))) {
    listing.files.push_back(std::move(path));
  }
}

Listing list_folder(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  if (!stream) return {.error = errno};
  Listing listing;
  const std::string prefix = folder == "/" ? folder : folder + "/";
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    listing.has_cmake_cache |= name == "CMakeCache.txt";
    if (!name.starts_with('.')) add_entry(listing, prefix + entry->d_name, entry->d_type);
  }
  return listing;
}

/// Drops the subfolders from which no other operator takes anything.
void keep_shared(std::string_view folder, Listing& listing) {
  const auto is_part = [](const std::string& path) { return is_operator_part(name_of(path)); };
  // Common code has an op_host too, but beside folders that everyone includes.
  const bool is_operator = std::ranges::any_of(listing.folders, is_part);
  std::erase_if(listing.folders, [&](const std::string& path) {
    const std::string_view name = name_of(path);
    if (is_in_tests(path + "/", folder)) return true;
    if (is_operator_part(name_of(folder)))
      return name == "config" || name == "fusion_pass" || name.starts_with("arch");
    return is_operator && (name.starts_with("op_kernel") || name == "examples" || name == "docs" ||
                           name == "framework" || (name == "op_api" && !name_of(folder).starts_with("inc")));
  });
}

class Walker {
 public:
  Walker(std::string top, Walk kind, std::map<std::string, std::string>& unreadable)
      : top_(std::move(top)), kind_(kind), unreadable_(unreadable) {}

  std::vector<std::string> run(std::size_t depth = SIZE_MAX) && {
    for (std::vector<std::string> level = {top_}; !level.empty(); level = std::exchange(next_, {})) {
      std::vector<Listing> listings(level.size());
      system::parallel_for(level.size(), jobs_for(level.size()),
                           [&](std::size_t i) { listings[i] = list_folder(level[i]); });
      for (std::size_t i = 0; i < level.size(); ++i) take(level[i], listings[i]);
      if (depth-- == 0) break;
    }
    std::ranges::sort(files_);
    return std::move(files_);
  }

 private:
  void take(const std::string& folder, Listing& listing) {
    if (listing.error != 0) unreadable_[folder] = std::generic_category().message(listing.error);
    // A build made in the source folder leaves its cache beside the sources.
    const bool is_build = listing.has_cmake_cache &&
                          std::ranges::contains(listing.folders, folder + "/CMakeFiles") &&
                          !is_file(folder + "/CMakeLists.txt");
    if (folder != top_ && is_build) return;
    std::ranges::sort(listing.linked_folders);
    for (std::string& link : listing.linked_folders) {
      if (leads_somewhere_new(link)) listing.folders.push_back(std::move(link));
    }
    if (kind_ == Walk::shared) keep_shared(folder, listing);
    std::ranges::sort(listing.folders);
    std::ranges::move(listing.files, std::back_inserter(files_));
    std::ranges::move(listing.folders, std::back_inserter(next_));
  }

  bool leads_somewhere_new(const std::string& link) {
    std::error_code error;
    const std::string target = fs::canonical(link, error);
    const auto overlaps = [&](const std::string& seen) {
      return is_within(target, seen) || is_within(seen, target);
    };
    if (error || overlaps(top_) || std::ranges::any_of(followed_, overlaps)) return false;
    followed_.push_back(target);
    return true;
  }

  const std::string top_;
  const Walk kind_;
  std::map<std::string, std::string>& unreadable_;
  std::vector<std::string> files_;
  std::vector<std::string> next_;
  std::vector<std::string> followed_;
};

/// How the path of a header ends, if an `#include` spells it so.
std::string suffix_of(const std::string& spelling) {
  std::string suffix = "/" + fs::path(spelling).lexically_normal().string();
  while (suffix.starts_with("/../")) suffix.erase(0, 3);
  return suffix;
}

}  // namespace

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

Files FileIndex::under(std::string_view folder) {
  const std::scoped_lock lock(mutex_);
  for (std::string_view outer = folder;; outer = parent_of(outer)) {
    if (const auto found = walked_.find(outer); found != walked_.end()) {
      if (outer == folder) return found->second;
      // '0' is the character after '/'.
      const Files part(std::ranges::lower_bound(found->second, std::string(folder) + '/'),
                       std::ranges::lower_bound(found->second, std::string(folder) + '0'));
      if (!part.empty()) return part;
    }
    if (outer == "/") break;
  }
  return walked_[std::string(folder)] = Walker(std::string(folder), Walk::everything, unreadable_).run();
}

std::vector<std::string> FileIndex::down_to(std::size_t depth) {
  const std::scoped_lock lock(mutex_);
  return Walker(root_, Walk::everything, unreadable_).run(depth);
}

Files FileIndex::around(std::string_view file, Reach reach) {
  if (reach == Reach::folder) return under(operator_folder(file));
  if (reach == Reach::tree) return under(root_);
  const std::scoped_lock lock(mutex_);
  if (shared_) return *shared_;
  for (const std::string& path : shared_.emplace(Walker(root_, Walk::shared, unreadable_).run())) {
    if (is_header(path)) shared_headers_by_name_[name_of(path)].push_back(path);
  }
  return *shared_;
}

Files FileIndex::shared_named(std::string_view name) {
  around(root_, Reach::shared);
  const auto found = shared_headers_by_name_.find(name);
  return found == shared_headers_by_name_.end() ? Files() : found->second;
}

std::string FileIndex::find_header(const std::string& spelling, std::string_view includer, Reach limit) {
  for (std::string_view folder = parent_of(includer); is_within(folder, root_) && folder != "/";
       folder = parent_of(folder)) {
    if (const std::string path = std::string(folder) + "/" + spelling; is_file(path)) return tidy(path);
  }
  const std::string suffix = suffix_of(spelling);
  std::string_view nearest;
  for (const Reach reach : kReaches) {
    if (reach > limit) break;
    const bool is_indexed = reach == Reach::shared && is_header(suffix);
    for (const std::string& file : is_indexed ? shared_named(name_of(suffix)) : around(includer, reach)) {
      if (!file.ends_with(suffix) || file == includer) continue;
      if (nearest.empty() || distance(includer, file) < distance(includer, nearest)) nearest = file;
    }
    if (!nearest.empty() && !distance(includer, nearest).through_tests) break;
  }
  return std::string(nearest);
}

std::vector<std::string> FileIndex::find_headers(const std::string& spelling, std::string_view includer) {
  std::vector<std::string> headers;
  std::ranges::copy_if(
      under(root_), std::back_inserter(headers),
      [suffix = suffix_of(spelling)](const std::string& file) { return file.ends_with(suffix); });
  sort_nearest_first(headers, includer);
  return headers;
}

std::map<std::string, std::string> FileIndex::unreadable() {
  const std::scoped_lock lock(mutex_);
  return unreadable_;
}

}  // namespace infercheck::tree
