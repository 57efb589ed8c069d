#include "tool/gate/base_revision.h"

#include <algorithm>

#include "tool/gate/matching.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"

namespace infercheck::gate {
namespace {

/// The work tree and the exported base revision, side by side.
class TwoTrees {
 public:
  TwoTrees(const Workspace& workspace, const ChangeSet& changes)
      : workspace_(workspace),
        changes_(changes),
        root_(workspace.tree().root),
        base_(workspace.options(), changes.base_commit()) {}

  /// Where a file, named from the root, was.
  fs::path before(const std::string& file) const {
    return base_.locate(changes_.former_path((root_ / file).lexically_normal()));
  }

  /// The same options, aimed at the base revision. It has no paths if none of them was there.
  WorkspaceOptions base_options(const std::vector<std::string>& sources) const {
    WorkspaceOptions options = base_.options();
    options.ops.clear();
    for (const std::string& source : std::set(sources.begin(), sources.end())) {
      if (fs::exists(before(source))) options.search.paths.push_back(before(source));
    }
    return options;
  }

  /// The operator in its former file, or else the only one of its name if that has left its file since.
  const tree::Operator* predecessor(const Workspace& base, const OperatorSummary& op) const {
    const std::vector<const tree::Operator*> candidates = base.named(op.op);
    for (const tree::Operator* candidate : candidates) {
      if (candidate->source == before(op.source)) return candidate;
    }
    return candidates.size() == 1 && workspace_.named(op.op).size() == 1 ? candidates[0] : nullptr;
  }

  bool same_site(const Finding& now, const Finding& then) const {
    const fs::path new_file = (root_ / now.file).lexically_normal();
    const fs::path old_file = (base_.root() / then.file).lexically_normal();
    // A line that the change left alone has exactly one counterpart.
    if (const std::optional<int> line = git::follow_line(new_file, now.line, before(now.file)))
      return old_file == before(now.file) && *line == then.line;
    // One that it wrote can only stand for a line that it removed, to the same effect.
    const fs::path successor = old_file == before(now.file) ? new_file : root_ / then.file;
    return !git::follow_line(old_file, then.line, successor) &&
           (now.actual == then.actual || (now.line_text == then.line_text && now.message == then.message));
  }

 private:
  const Workspace& workspace_;
  const ChangeSet& changes_;
  const fs::path root_;
  const PastTree base_;
};

bool is_open(const Finding& finding) {
  return finding.status == FindingStatus::fresh && finding.cause.law != Law::allowance;
}

}  // namespace

PastTree::PastTree(WorkspaceOptions now, const std::string& revision) : now_(std::move(now)) {
  root_ = tree::find_root(now_.search);
  const git::Repository repository(root_);
  top_ = repository.top();
  const fs::path& cache_dir = now_.build.cache_dir;
  past_root_ = repository.export_tree(revision, cache_dir.empty() ? system::default_cache_dir() : cache_dir);
}

fs::path PastTree::locate(const fs::path& path) const {
  if (path == root_) return past_root_;
  if (!tree::is_within(path.native(), top_.native())) return path;
  return (past_root_ / path.lexically_relative(root_)).lexically_normal();
}

WorkspaceOptions PastTree::options() const {
  WorkspaceOptions then = now_;
  then.search.root = past_root_;
  for (std::vector<fs::path>* paths : {&then.search.paths, &then.build.include_dirs}) {
    for (fs::path& path : *paths) path = locate(fs::weakly_canonical(fs::absolute(path)));
    std::erase_if(*paths, [](const fs::path& path) { return !fs::exists(path); });
  }
  return then;
}

void mark_old_findings(const Workspace& workspace, const ChangeSet& changes,
                       std::vector<runner::OperatorResult>& results, const runner::SearchOptions& options,
                       const runner::Searcher& searcher) {
  std::vector<runner::OperatorResult*> in_question;
  std::vector<std::string> sources;
  for (runner::OperatorResult& result : results) {
    if (std::ranges::none_of(result.findings, is_open)) continue;
    in_question.push_back(&result);
    sources.push_back(result.summary.source);
  }
  if (in_question.empty()) return;
  const TwoTrees trees(workspace, changes);
  const WorkspaceOptions base_options = trees.base_options(sources);
  if (base_options.search.paths.empty()) return;
  Workspace base(base_options);

  std::vector<runner::Request> requests;
  std::erase_if(in_question, [&](const runner::OperatorResult* result) {
    return trees.predecessor(base, result->summary) == nullptr;
  });
  for (const runner::OperatorResult* result : in_question) {
    requests.push_back({trees.predecessor(base, result->summary), {}});
    for (const Finding& finding : result->findings) requests.back().earlier.push_back(&finding);
  }
  const std::vector<runner::OperatorResult> on_base =
      runner::search_operators(base, requests, read_tree_cases(base).by_operator, options, searcher);
  const auto same_site = [&](const Finding& now, const Finding& then) { return trees.same_site(now, then); };
  for (std::size_t op = 0; op < on_base.size(); ++op) {
    for (std::size_t i = 0; i < in_question[op]->findings.size(); ++i) {
      Finding& finding = in_question[op]->findings[i];
      if (is_open(finding) && is_old(finding, on_base[op].replays[i], on_base[op].findings, same_site))
        finding.status = FindingStatus::old;
    }
  }
}

}  // namespace infercheck::gate
