#include "tool/git/repository.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/list.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/cache/entry.h"
#include "tool/cache/limits.h"
#include "tool/system/files.h"
#include "tool/system/process.h"

namespace infercheck::git {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kDeepen =
    "this clone is shallow: run `git fetch --unshallow`, or in CI check out with `fetch-depth: 0`";

system::Completion try_git(const fs::path& folder, const Words& arguments, const Words& settings = {}) {
  // In a hook these name the hook's repository, by paths that hold only in its folder.
  Words words{"env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE"};
  append(words, settings);
  words.emplace_back("git");
  append(words, arguments);
  return system::run({.arguments = words, .directory = folder});
}

std::string without_newline(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string git(const fs::path& folder, const Words& arguments, const Words& settings = {}) {
  const system::Completion completion = try_git(folder, arguments, settings);
  if (completion.status != 0)
    throw Error("git failed in " + folder.string() + ": " + without_newline(completion.errors));
  return completion.output;
}

/// The fields of `-z` output.
Words split_fields(std::string_view output) { return split(output, {"\0", 1}); }

}  // namespace

Repository::Repository(const fs::path& root) : root_(fs::canonical(root)) {
  top_ = without_newline(git(root_, {"rev-parse", "--show-toplevel"}));
  // Git would report no change there, whatever happened.
  if (root_ != top_ && try_git(root_, {"check-ignore", "--quiet", "."}).status == 0)
    throw Error(root_.string() + " has no history: the git repository in " + top_.string() + " ignores it");
}

bool Repository::is_shallow() const {
  return git(top_, {"rev-parse", "--is-shallow-repository"}).starts_with("true");
}

std::string Repository::commit(const std::string& revision) const {
  const system::Completion parsed =
      try_git(top_, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (parsed.status == 0 && !parsed.output.starts_with('^')) return without_newline(parsed.output);
  throw Error("git knows no revision " + cite(revision) + " in " + top_.string() +
              ": check its spelling, or get it with `git fetch`" +
              (is_shallow() ? std::string("; ") + kDeepen : ""));
}

std::string Repository::merge_base(const std::string& revision) const {
  const system::Completion base = try_git(top_, {"merge-base", commit(revision), commit("HEAD")});
  if (base.status == 0) return without_newline(base.output);
  throw Error(cite(revision) + " and HEAD have no commit in common; " +
              (is_shallow() ? kDeepen : "name the branch that this one started from"));
}

std::vector<Change> Repository::changes_since(const std::string& commit) const {
  const Words fields = split_fields(
      git(top_, {"diff", "-z", "--name-status", "--find-renames", "--ignore-submodules=none", commit, "--"}));
  std::vector<Change> changes;
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
    const fs::path former = fields[at].starts_with('R') ? top_ / fields[++at] : fs::path();
    changes.push_back({top_ / fields.at(at + 1), former});
  }
  for (std::string& name : split_fields(git(top_, {"ls-files", "-z", "--others", "--exclude-standard"}))) {
    if (name.ends_with('/')) name.pop_back();
    changes.push_back({top_ / name, {}});
  }
  return changes;
}

/// Those that are checked out, each with its commit.
std::vector<std::pair<std::string, std::string>> Repository::submodules(const std::string& commit) const {
  constexpr std::string_view kSubmodule = "160000 commit ";
  std::vector<std::pair<std::string, std::string>> found;
  for (const std::string& entry : split_fields(git(top_, {"ls-tree", "-r", "-d", "-z", commit}))) {
    const std::size_t tab = entry.find('\t');
    const std::string name = entry.substr(tab + 1);
    if (entry.starts_with(kSubmodule) && fs::exists(top_ / name / ".git"))
      found.emplace_back(name, entry.substr(kSubmodule.size(), tab - kSubmodule.size()));
  }
  return found;
}

/// With the index of an earlier export, git writes only the files that differ from it or were damaged since.
void Repository::write_files(const std::string& commit, const fs::path& folder, const fs::path& slot) const {
  fs::create_directories(folder);
  git(top_,
      {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
       "core.hooksPath=/dev/null", "-c", "checkout.workers=0", "--work-tree=" + folder.string(), "read-tree",
       "--reset", "-u", "--no-recurse-submodules", commit},
      {"GIT_INDEX_FILE=" + (slot / system::digest(top_.native())).string(), "GIT_LFS_SKIP_SMUDGE=1"});
  for (const auto& [name, its_commit] : submodules(commit)) {
    const Repository submodule(top_ / name);
    submodule.write_files(submodule.commit(its_commit), folder / name, slot);
  }
}

/// A repository has one slot in the cache, which is moved from revision to revision, and more while runs
/// overlap.
Export Repository::export_tree(const std::string& revision, const fs::path& cache_dir) const {
  const std::string name = commit(revision);
  cache::hold_cache(cache_dir);
  Export exported;
  fs::path slot;
  for (int number = 0; !exported.lock; ++number) {
    slot = fs::weakly_canonical(fs::absolute(cache_dir)) / "revisions" /
           system::digest(top_.native() + std::to_string(number));
    std::error_code reported_by_open;
    fs::create_directories(slot, reported_by_open);
    auto lock = std::make_unique<system::Descriptor>(open(slot.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (lock->number() >= 0 && flock(lock->number(), LOCK_EX | LOCK_NB) == 0) {
      exported.lock = std::move(lock);
    } else if (errno != EWOULDBLOCK) {
      throw Error("cannot write " + slot.string() + ": " + std::strerror(errno));
    }
  }
  // What is there is kept only if it was finished, no power cut can have come since, and no submodule has
  // left.
  std::string seal = system::read_bytes("/proc/sys/kernel/random/boot_id");
  for (const auto& [path, its_commit] : submodules(name)) seal += path + "\n";
  const auto write_afresh = [&] {
    cache::note_cache_growth(cache_dir);
    for (const fs::directory_entry& entry : fs::directory_iterator(slot)) fs::remove_all(entry);
    write_files(name, slot / "files", slot);
  };
  const bool is_sound =
      cache::read_entry(slot / "seal") == seal && fs::exists(slot / system::digest(top_.native()));
  fs::remove(slot / "seal");
  try {
    is_sound ? write_files(name, slot / "files", slot) : write_afresh();
  } catch (const Error&) {
    if (!is_sound) throw;
    write_afresh();
  }
  cache::write_entry(slot / "seal", seal);
  exported.root = root_ == top_ ? slot / "files" : slot / "files" / root_.lexically_relative(top_);
  return exported;
}

}  // namespace infercheck::git
