#include "tool/git/repository.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/list.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/cache/build_cache.h"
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

struct Hunk {
  int first = 0;
  int count = 0;
};

/// Reads `12,3`, or `12` for one line. An empty hunk names the line before it.
Hunk read_hunk(const char* text, char*& rest) {
  const auto first = static_cast<int>(std::strtol(text, &rest, 10));
  const int count = *rest == ',' ? static_cast<int>(std::strtol(rest + 1, &rest, 10)) : 1;
  return {count == 0 ? first + 1 : first, count};
}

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

void Repository::write_files(const std::string& commit, const fs::path& folder, const fs::path& index) const {
  fs::create_directories(folder);
  fs::remove(index);
  git(top_,
      {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
       "core.hooksPath=/dev/null", "--work-tree=" + folder.string(), "read-tree", "--reset", "-u",
       "--no-recurse-submodules", commit},
      {"GIT_INDEX_FILE=" + index.string(), "GIT_LFS_SKIP_SMUDGE=1"});

  constexpr std::string_view kSubmodule = "160000 commit ";
  for (const std::string& entry : split_fields(git(top_, {"ls-tree", "-r", "-d", "-z", commit}))) {
    const std::size_t tab = entry.find('\t');
    const std::string name = entry.substr(tab + 1);
    if (!entry.starts_with(kSubmodule) || !fs::exists(top_ / name / ".git")) continue;
    const Repository submodule(top_ / name);
    submodule.write_files(submodule.commit(entry.substr(kSubmodule.size(), tab - kSubmodule.size())),
                          folder / name, index);
  }
}

fs::path Repository::export_tree(const std::string& revision, const fs::path& cache_dir) const {
  const std::string name = commit(revision);
  const fs::path folder = fs::weakly_canonical(fs::absolute(cache_dir)) / "revisions" / name;
  cache::hold_cache(cache_dir);
  if (!fs::exists(folder)) {
    cache::note_cache_growth(cache_dir);
    const cache::ScratchFolder scratch(folder.parent_path(), name + ".");
    write_files(name, scratch.path / "files", scratch.path / "index");
    std::error_code error;
    fs::rename(scratch.path / "files", folder, error);
    // Another run may have been quicker.
    if (error && !fs::exists(folder)) throw Error("cannot write " + folder.string() + ": " + error.message());
  }
  system::mark_used(folder);
  return root_ == top_ ? folder : folder / root_.lexically_relative(top_);
}

std::optional<int> follow_line(const fs::path& from, int line, const fs::path& to) {
  if (!fs::exists(from) || !fs::exists(to)) return std::nullopt;
  const system::Completion diff = try_git(
      "/", {"diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--patience",
            "--ignore-all-space", "--unified=0", "--inter-hunk-context=0", "--", from, to});
  if (diff.status > 1) throw Error("git failed: " + without_newline(diff.errors));
  int shift = 0;
  for (std::size_t at = 0; (at = diff.output.find("\n@@ -", at)) != std::string::npos; ++at) {
    char* rest = nullptr;
    const Hunk removed = read_hunk(diff.output.c_str() + at + std::strlen("\n@@ -"), rest);
    const Hunk added = read_hunk(rest, rest);
    if (line < removed.first) break;
    if (line < removed.first + removed.count) return std::nullopt;
    shift += added.count - removed.count;
  }
  return line + shift;
}

}  // namespace infercheck::git
