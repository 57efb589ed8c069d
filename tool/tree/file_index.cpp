#include "tool/tree/file_index.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "tool/system/filesystem.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

constexpr int kLevelsAbove = 4;
constexpr std::size_t kFoldersAbove = 30'000;

enum class Walk { everything, shared, neighbourhood };

struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  std::vector<std::string> linked_folders;
  bool is_build = false;
  bool is_repository = false;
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
    listing.is_build |= name == "CMakeCache.txt";
    listing.is_repository |= name == ".git";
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

  /// Nothing if a neighbourhood is too large to be the operator's own.
  std::optional<std::vector<std::string>> run(std::size_t depth = SIZE_MAX) && {
    std::size_t folder_count = 0;
    for (std::vector<std::string> level = {top_}; !level.empty(); level = std::exchange(next_, {})) {
      folder_count += level.size();
      if (kind_ == Walk::neighbourhood && folder_count > kFoldersAbove) return std::nullopt;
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
    const bool is_build = listing.is_build && !is_file(folder + "/CMakeLists.txt");
    if (folder != top_ && (is_build || (kind_ == Walk::neighbourhood && listing.is_repository))) return;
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

/// Unrelated projects meet in `/`, `/home`, the home folder and `/tmp`, so no search goes up into them.
bool is_common_ground(const std::string& folder) {
  struct stat status{};
  const char* home = std::getenv("HOME");
  return folder == "/" || (home != nullptr && is_within(home, folder)) ||
         stat(folder.c_str(), &status) != 0 || (status.st_mode & S_ISVTX) != 0;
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
  return walked_[std::string(folder)] = *Walker(std::string(folder), Walk::everything, unreadable_).run();
}

std::vector<std::string> FileIndex::down_to(std::size_t depth) {
  const std::scoped_lock lock(mutex_);
  return *Walker(root_, Walk::everything, unreadable_).run(depth);
}

std::optional<Files> FileIndex::above(int levels) {
  if (marked_ || levels > kLevelsAbove) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  std::string folder = root_;
  for (int level = 0; level < levels; ++level) folder = parent_of(folder);
  if (is_common_ground(folder)) return std::nullopt;
  const auto [entry, is_new] = above_.try_emplace(folder);
  if (is_new) entry->second = Walker(folder, Walk::neighbourhood, unreadable_).run();
  return entry->second;
}

std::optional<Files> FileIndex::around(std::string_view file, int step, Reach limit) {
  const Reach reach = std::min(Reach(step), Reach::above);
  if (reach > limit) return std::nullopt;
  if (reach == Reach::folder) return under(operator_folder(file));
  if (reach == Reach::tree) return under(root_);
  if (reach == Reach::above) return above(step - int(Reach::tree));
  const std::scoped_lock lock(mutex_);
  if (!shared_) shared_ = Walker(root_, Walk::shared, unreadable_).run();
  return shared_;
}

std::string FileIndex::find_header(const std::string& spelling, std::string_view includer, Reach limit) {
  for (std::string_view folder = parent_of(includer); is_within(folder, root_) && folder != "/";
       folder = parent_of(folder)) {
    if (const std::string path = std::string(folder) + "/" + spelling; is_file(path)) return tidy(path);
  }
  std::string suffix = "/" + fs::path(spelling).lexically_normal().string();
  while (suffix.starts_with("/../")) suffix.erase(0, 3);

  std::string_view nearest;
  for (int step = 0; const auto files = around(includer, step, limit); ++step) {
    for (const std::string& file : *files) {
      if (!file.ends_with(suffix) || file == includer) continue;
      if (nearest.empty() || distance(includer, file) < distance(includer, nearest)) nearest = file;
    }
    if (!nearest.empty() && !distance(includer, nearest).through_tests) break;
  }
  return std::string(nearest);
}

std::map<std::string, std::string> FileIndex::unreadable() {
  const std::scoped_lock lock(mutex_);
  return unreadable_;
}

}  // namespace infercheck::tree
