#include "tool/git/repository.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "../system/scratch_folder.h"
#include "core/error.h"
#include "git_environment.h"
#include "tool/system/files.h"
#include "tool/system/process.h"

namespace infercheck::runner {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Git : public testing::Test {
 protected:
  Git() {
    write("tree/kept.h", "1\n");
    write("tree/edited.h", "2\n");
    write("tree/deleted.h", "3\n");
    write("tree/old name.h", "4\n");
    shell("git init -q -b main . && git add -A && git commit -qm one && git checkout -qb topic");
  }

  void write(const std::string& file, const std::string& content) const {
    system::write_cache_file(top / file, content);
  }

  void shell(const std::string& commands) const {
    const system::Completion done = system::run(
        {.arguments = {"sh", "-c", commands}, .directory = top, .environment = test_git_environment()});
    ASSERT_EQ(done.status, 0) << done.errors;
  }

  ScratchFolder scratch;
  const fs::path top = scratch.path() / "repository";
};

TEST_F(Git, ListsEveryKindOfChangeSinceTheMergeBase) {
  shell(
      "git checkout -q main && echo 5 > tree/theirs.h && git add -A && git commit -qm theirs && git checkout "
      "-q topic &&"
      "git rm -q tree/deleted.h && git commit -qm ours && git mv 'tree/old name.h' tree/新.h");
  write("tree/edited.h", "two\n");
  write("un\ntracked\".h", "");
  const git::Repository repository(top / "tree");
  std::vector<std::string> changes;
  for (const git::Change& change : repository.changes_since(repository.merge_base("main")))
    changes.push_back(change.renamed_from.filename().string() + ">" +
                      change.path.lexically_relative(top).string());
  EXPECT_THAT(changes, testing::UnorderedElementsAre(">tree/deleted.h", ">tree/edited.h",
                                                     "old name.h>tree/新.h", ">un\ntracked\".h"));
}

TEST_F(Git, ExportsARevisionAndTouchesNothing) {
  write("tree/edited.h", "two\n");
  shell("git add -A");
  const std::string index = system::read_bytes(top / ".git/index");
  const git::Repository repository(top / "tree");
  const fs::path exported = repository.export_tree("main", scratch.path() / "cache").root;
  EXPECT_EQ(system::read_bytes(exported / "edited.h"), "2\n");
  EXPECT_EQ(system::read_bytes(top / "tree/edited.h"), "two\n");
  EXPECT_EQ(system::read_bytes(top / ".git/index"), index);
}

TEST_F(Git, AnExportHealsMovesOnAndIsLeftAloneWhileItIsInUse) {
  const git::Repository repository(top / "tree");
  const auto export_of = [&](const char* revision) {
    return repository.export_tree(revision, scratch.path() / "cache");
  };
  const fs::path slot = export_of("main").root;
  system::write_cache_file(slot / "edited.h", "");
  EXPECT_EQ(system::read_bytes(export_of("main").root / "edited.h"), "2\n");
  for (const fs::path& file : fs::directory_iterator(slot / "../..")) {
    if (fs::is_regular_file(file) && file.filename() != "seal") system::write_cache_file(file, "damaged");
  }
  EXPECT_EQ(system::read_bytes(export_of("main").root / "edited.h"), "2\n");

  shell("git rm -qf tree/edited.h && git commit -qm gone");
  const git::Export in_use = export_of("HEAD");
  EXPECT_EQ(in_use.root, slot);
  EXPECT_TRUE(fs::exists(export_of("main").root / "edited.h"));
  EXPECT_FALSE(fs::exists(slot / "edited.h"));
}

TEST_F(Git, SaysWhatToDoAboutMissingHistory) {
  shell(
      "git commit -q --allow-empty -m two && git clone -q --depth 1 --no-single-branch \"file://$PWD\" "
      "../shallow &&"
      "mkdir ignored && echo ignored > .gitignore");
  EXPECT_THAT([&] { git::Repository(top).merge_base("--all"); },
              ThrowsMessage<Error>(HasSubstr("git fetch")));
  EXPECT_THAT([&] { git::Repository(scratch.path() / "shallow").merge_base("origin/main"); },
              ThrowsMessage<Error>(HasSubstr("--unshallow")));
  EXPECT_THAT([&] { git::Repository(top / "ignored"); }, ThrowsMessage<Error>(HasSubstr("has no history")));
}

}  // namespace
}  // namespace infercheck::runner
