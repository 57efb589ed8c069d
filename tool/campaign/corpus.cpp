#include "tool/campaign/corpus.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/system/descriptor.h"
#include "tool/system/files.h"

namespace infercheck::campaign {
namespace {

constexpr std::string_view kHeaderStart = "# infercheck corpus ";
constexpr std::string_view kHeader = "# infercheck corpus 1";

struct Content {
  std::string comments;
  Lines cases;
};

Content read_content(const fs::path& file) {
  Content content;
  std::error_code unreadable;
  if (!fs::exists(file, unreadable) && !unreadable) return content;
  for (std::string& line : split(system::read_text(file), "\r\n")) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty() || line == kHeader) continue;
    if (line.starts_with(kHeaderStart)) {
      throw Error(file.string() + ": corpus version " + line.substr(kHeaderStart.size()) +
                  " needs a newer infercheck");
    }
    if (line.starts_with('#')) {
      content.comments += line + "\n";
    } else {
      content.cases.insert(std::move(line));
    }
  }
  return content;
}

fs::path stem_of(const Workspace& workspace, const tree::Operator& op) {
  const bool has_namesake = std::ranges::any_of(workspace.named(op.name), [&](const tree::Operator* other) {
    return other->source != op.source && other->source.parent_path() == op.source.parent_path();
  });
  return fs::path(workspace.relative(op.source)).parent_path() /
         (has_namesake ? op.name + "." + op.source.filename().string() : op.name);
}

}  // namespace

Lines CorpusFile::read() const { return file_.empty() ? Lines() : read_content(file_).cases; }

void CorpusFile::change(const Lines& added, const Lines& removed) const {
  if (file_.empty() || (added.empty() && removed.empty())) return;
  std::error_code error;
  fs::create_directories(file_.parent_path(), error);
  if (error) throw Error("cannot write " + file_.string() + ": " + error.message());
  // The file itself is replaced, so the lock is on its folder.
  const system::Descriptor folder(open(file_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.number() < 0 || flock(folder.number(), LOCK_EX) != 0)
    throw Error("cannot lock " + file_.parent_path().string() + ": " + std::strerror(errno));

  const Content before = read_content(file_);
  Lines after = before.cases;
  for (const std::string& line : removed) after.erase(line);
  after.insert(added.begin(), added.end());
  if (after != before.cases) {
    std::string text = std::string(kHeader) + "\n" + before.comments;
    for (const std::string& line : after) text += line + "\n";
    system::write_file(file_, text);
  }
  // A worker that is being started holds a copy of the descriptor.
  flock(folder.number(), LOCK_UN);
}

Corpus::Corpus(const Workspace& workspace, const tree::Operator& op, const fs::path& folder) {
  const fs::path home =
      folder.empty() ? workspace.cache_dir() / "findings" / system::digest(workspace.tree().root.string())
                     : folder;
  const std::string stem = home / stem_of(workspace, op);
  if (!folder.empty()) seeds = CorpusFile(stem + ".corpus");
  findings = CorpusFile(stem + ".findings");
}

}  // namespace infercheck::campaign
