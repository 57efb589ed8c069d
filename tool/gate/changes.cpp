#include "tool/gate/changes.h"

#include <algorithm>

#include "core/text/escape.h"
#include "tool/gate/baseline_file.h"
#include "tool/gate/file_list.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"
#include "tool/workspace/config_file.h"
#include "tool/workspace/tests.h"

namespace infercheck::gate {
namespace {

std::string read_list(const fs::path& list) {
  std::string bytes = system::read_bytes(list == "-" ? "/dev/stdin" : list);
  // Without a byte order mark the bytes are the paths' own, NUL included.
  const bool is_marked =
      bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.starts_with("\uFEFF");
  return is_marked ? system::decode_text(std::move(bytes)) : bytes;
}

std::set<fs::path> places_to_start_from(const fs::path& root) {
  std::set<fs::path> places{fs::current_path(), root};
  for (fs::path folder = root; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git")) places.insert(folder);
  }
  return places;
}

/// A deleted file may have taken its folders along, but seldom the outermost.
bool could_lie_in(const fs::path& place, const fs::path& path) {
  std::error_code error;
  if (path.is_absolute()) return tree::is_within(fs::weakly_canonical(path, error).native(), place.native());
  return !path.has_parent_path() || fs::exists(place / *path.begin(), error);
}

/// Our own operators' models and laws are part of the program, where no build can trace them.
bool is_built_in(const fs::path& root, const fs::path& file) {
  if (root != fs::canonical(system::share_dir() / "host").parent_path()) return false;
  const std::string layer = *file.lexically_relative(root).begin();
  return tree::is_code(file.native()) &&
         (layer == "reference" || layer == "properties" || layer == "host" || layer == "core");
}

}  // namespace

void ChangeSet::add(const git::Change& change) {
  files_.insert(change.path);
  if (tree::holds_cases(change.path.native())) case_files_.push_back(change.path);
  if (change.renamed_from.empty()) return;
  former_paths_[change.path] = change.renamed_from;
  add({change.renamed_from, {}});
}

ChangeSet ChangeSet::since(const Workspace& workspace, const std::string& revision) {
  const git::Repository repository(workspace.tree().root);
  ChangeSet changes;
  changes.base_commit_ = repository.merge_base(revision);
  changes.options_ = workspace.options();
  for (const git::Change& change : repository.changes_since(changes.base_commit_)) changes.add(change);
  return changes;
}

ChangeSet ChangeSet::listed_in(const Workspace& workspace, const fs::path& list) {
  const std::set<fs::path> places = places_to_start_from(workspace.tree().root);
  ChangeSet changes;
  std::string stray;
  bool fits = false;
  const auto exists = [&](const std::string& name) {
    std::error_code too_long;
    return std::ranges::any_of(places,
                               [&](const fs::path& place) { return fs::exists(place / name, too_long); });
  };
  for (const std::string& name : parse_file_list(list, read_list(list), exists)) {
    const fs::path path = fs::path(name).lexically_normal();
    for (const fs::path& place : places) {
      std::error_code error;
      const fs::path folder = fs::weakly_canonical((place / path).parent_path(), error);
      if (!error) changes.add({path.has_filename() ? folder / path.filename() : folder, {}});
      fits |= tree::is_code(name) && could_lie_in(place, path);
    }
    if (tree::is_code(name)) stray = name;
  }
  if (!fits && !stray.empty()) {
    throw Error(list.string() + ": none of its sources, such as " + cite(stray) +
                ", lies in this tree: give paths from the current folder, the root or the repository's top");
  }
  return changes;
}

bool ChangeSet::touches(const fs::path& file) const {
  // A submodule, or a folder in a list, stands for all that it holds.
  for (fs::path path = file.lexically_normal(); path.has_relative_path(); path = path.parent_path()) {
    if (files_.contains(path)) return true;
  }
  return false;
}

const PastTree& ChangeSet::past() const {
  if (!past_) past_ = std::make_unique<PastTree>(options_, base_commit_);
  return *past_;
}

fs::path ChangeSet::former_path(const fs::path& file) const {
  const auto renamed = former_paths_.find(file);
  return past().locate(renamed == former_paths_.end() ? file : renamed->second);
}

Baseline ChangeSet::dropped_entries(const fs::path& baseline) const {
  const fs::path file = baseline.empty() ? baseline : fs::weakly_canonical(fs::absolute(baseline));
  if (base_commit_.empty() || !touches(file)) return {};
  const Baseline now = read_baseline(file, true);
  const fs::path former = former_path(file);
  Baseline dropped;
  try {
    dropped = read_baseline(former, true);
  } catch (const Error&) {
    return {};
  }
  std::set<std::tuple<std::string, std::string, std::string, Severity>> kept;
  for (const Finding& entry : now) kept.emplace(entry.source, entry.id, entry.witness, entry.severity);
  std::erase_if(dropped, [&](const Finding& entry) {
    return kept.contains({entry.source, entry.id, entry.witness, entry.severity});
  });
  return dropped;
}

std::optional<config::Config> ChangeSet::former_config(const Workspace& workspace) const {
  if (!touches(workspace.tree().root / config::kConfigName)) return workspace.config();
  if (base_commit_.empty()) return std::nullopt;
  const fs::path root = past().locate(workspace.tree().root);
  try {
    return read_config(root);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool ChangeSet::touches_cases(const Workspace& workspace, const tree::Operator& op,
                              const StoredCases& stored) const {
  const auto is_its = [&](const fs::path& file) {
    return file.stem() == op.name ||
           tree::is_within(file.native(), tree::operator_folder(op.source.native()));
  };
  // A file that is still there says whom it is for. It may share its folder with other operators.
  const auto was_its = [&](const fs::path& file) {
    return is_its(file) && (!fs::exists(file) || file.stem() == op.name);
  };
  if (std::ranges::any_of(case_files_, was_its)) return true;
  const auto lines = stored.by_operator.find(&op);
  return lines != stored.by_operator.end() && std::ranges::any_of(lines->second, [&](const CaseLine& line) {
           return touches(workspace.tree().root / line.file);
         });
}

std::vector<const tree::Operator*> ChangeSet::affected(Workspace& workspace, const StoredCases& stored,
                                                       const fs::path& baseline, unsigned jobs) const {
  const std::vector<const tree::Operator*>& operators = workspace.selected();
  const fs::path& root = workspace.tree().root;
  const std::optional<config::Config> before = former_config(workspace);
  std::vector<fs::path> files(files_.begin(), files_.end());
  const bool hides_baseline_change =
      base_commit_.empty() && !baseline.empty() && touches(fs::weakly_canonical(fs::absolute(baseline)));
  if (!before || hides_baseline_change ||
      std::ranges::any_of(files, [&](const fs::path& file) { return is_built_in(root, file); }))
    return operators;
  std::set<std::string> unlisted;
  for (const Finding& entry : dropped_entries(baseline)) unlisted.insert(entry.op);
  // An operator may have used a function or a macro that a file no longer defines.
  for (const fs::path& file : files_) {
    if (!base_commit_.empty() && (tree::is_source(file.native()) || tree::is_cmake(file.native())) &&
        !tree::is_in_tests(file.native(), root.native()) && fs::exists(past().locate(file)))
      files.push_back(past().locate(file));
  }
  for (const fs::path& path : files_) {
    std::error_code error;
    if (!fs::is_directory(path, error) ||
        (base_commit_.empty() && !tree::is_within(path.native(), root.native())))
      continue;
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied))
      files.push_back(entry.path());
  }
  const auto touches_tests = [&](const tree::Operator& op) {
    return std::ranges::any_of(workspace.tests().files_of(op), [&](const tree::TestFile* file) {
      return workspace.tests().may_depend_on(*file, files_);
    });
  };
  std::vector<const tree::Operator*> chosen = operators;
  system::parallel_for(chosen.size(), jobs, [&](std::size_t i) {
    const tree::Operator& op = *operators[i];
    if (!unlisted.contains(op.name) && config::treats_alike(*before, workspace.config(), op.name) &&
        !touches_cases(workspace, op, stored) && !touches_tests(op) && !workspace.may_depend_on(op, files)) {
      chosen[i] = nullptr;
    }
  });
  std::erase(chosen, nullptr);
  return chosen;
}

}  // namespace infercheck::gate
