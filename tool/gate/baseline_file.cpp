#include "tool/gate/baseline_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text/escape.h"
#include "tool/system/descriptor.h"
#include "tool/system/files.h"

namespace infercheck::gate {
namespace {

/// A name and a source, as entries spell them.
using OperatorKey = std::pair<std::string, std::string>;
using Entries = std::map<OperatorKey, std::vector<const Finding*>>;

OperatorKey key_of(const Workspace& workspace, const tree::Operator& op) {
  return {op.name, escape_controls(workspace.relative(op.source))};
}

/// The keys of one name.
std::vector<OperatorKey> named(const std::set<OperatorKey>& keys, const std::string& name) {
  return {keys.lower_bound({name, ""}), keys.lower_bound({name + '\1', ""})};
}

std::size_t count_absent(const Baseline& entries, const Baseline& from) {
  std::set<std::string> ids;
  for (const Finding& entry : from) ids.insert(entry.id);
  return std::ranges::count_if(entries, [&](const Finding& entry) { return !ids.contains(entry.id); });
}

}  // namespace

Baseline read_baseline(const fs::path& file, bool may_be_new) {
  if (!fs::exists(file)) {
    if (may_be_new) return {};
    throw Error("there is no baseline " + file.string() + ": add --update-baseline to write one");
  }
  const std::string text = system::read_text(file);
  return text.empty() && may_be_new ? Baseline() : parse_baseline(file, text);
}

std::string amend_baseline(const fs::path& file, const Amendment& amendment) {
  // The file itself is replaced, so the lock is on its folder. Where that fails, so will the write.
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  const system::Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(lock.number(), LOCK_EX);

  const Baseline before = read_baseline(file, true);
  const Baseline after = amendment.applied_to(before);
  system::write_file(file, to_text(after));
  return fmt::format("{} updated: {} added, {} removed, {} in all", file.string(),
                     count_absent(after, before), count_absent(before, after), after.size());
}

Placement place_entries(const Workspace& workspace, const Baseline& baseline) {
  Entries entries;
  for (const Finding& entry : baseline) entries[{entry.op, entry.source}].push_back(&entry);

  Placement placement;
  std::map<OperatorKey, const tree::Operator*> without_entries;
  std::set<std::string> names_without_entries;
  std::set<OperatorKey> orphans;
  for (const auto& [key, list] : entries) orphans.insert(key);
  for (const tree::Operator& op : workspace.tree().operators) {
    const OperatorKey key = key_of(workspace, op);
    if (orphans.erase(key) != 0) {
      placement.by_operator[&op] = entries.at(key);
    } else {
      without_entries[key] = &op;
      names_without_entries.insert(op.name);
    }
  }

  // Only a search of the whole tree tells an operator that is gone from one that this run leaves out.
  const auto file_of = [&](const OperatorKey& key) {
    return (workspace.tree().root / key.second).lexically_normal();
  };
  std::erase_if(orphans, [&](const OperatorKey& key) {
    return !workspace.covers(file_of(key)) && !names_without_entries.contains(key.first);
  });
  if (orphans.empty()) return placement;
  std::vector<fs::path> files;
  files.reserve(orphans.size());
  for (const OperatorKey& key : orphans) files.push_back(file_of(key));
  const std::optional<tree::Tree> whole = workspace.whole_tree(files);
  if (!whole) return placement;
  std::set<OperatorKey> vacant;
  for (const tree::Operator& op : whole->operators) {
    const OperatorKey key = key_of(workspace, op);
    orphans.erase(key);
    if (!entries.contains(key)) vacant.insert(key);
  }

  for (const tree::Declaration& it : whole->only_tiled) orphans.erase({it.op, workspace.relative(it.file)});

  for (const OperatorKey& orphan : orphans) {
    const std::vector<const Finding*>& list = entries.at(orphan);
    const std::vector<OperatorKey> heirs = named(vacant, orphan.first);
    if (heirs.size() == 1 && named(orphans, orphan.first).size() == 1) {
      if (without_entries.contains(heirs[0])) placement.by_operator[without_entries.at(heirs[0])] = list;
    } else if (workspace.covers(file_of(orphan))) {
      placement.gone.insert(placement.gone.end(), list.begin(), list.end());
    }
  }
  return placement;
}

}  // namespace infercheck::gate
