#include "tool/system/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <thread>

#include "core/error.h"
#include "scratch_folder.h"

namespace infercheck::system {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBF"
                        "a中"),
            "a中");
  EXPECT_EQ(decode_text("\xFF\xFE"
                        "a\0\x2D\x4E\x3D\xD8\x00\xDE"s),
            "a中😀");
  EXPECT_EQ(decode_text("\xFE\xFF\0a\x4E\x2D"s), "a中");
}

TEST(Files, BadBytesCostOnlyThemselves) {
  EXPECT_EQ(decode_text("// \xD6\xD0\nint x;"), "// \uFFFD\uFFFD\nint x;");
  EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8x\0y"s), "\uFFFDx\uFFFD");
}

TEST(Files, AnUnreadableFileIsNamedWithTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { read_text(folder / "gone"); }, ThrowsMessage<Error>(HasSubstr("gone: No such file")));
  EXPECT_THAT([&] { read_text(folder.path()); }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
  fs::resize_file(folder.write("huge", ""), (1U << 30) + 1);
  EXPECT_THAT([&] { read_text(folder / "huge"); }, ThrowsMessage<Error>(HasSubstr("larger than 1 GiB")));
}

TEST(Files, WritingMakesFoldersAndKeepsPermissions) {
  const ScratchFolder folder;
  const fs::path file = folder / "a b/中/report";
  write_file(file, "old");
  fs::permissions(file, fs::perms::owner_all);
  write_file(file, "new");
  EXPECT_EQ(read_bytes(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
  EXPECT_THAT([&] { write_file(file / "below", ""); }, ThrowsMessage<Error>(HasSubstr("cannot write")));
}

TEST(Files, WritingFollowsALink) {
  const ScratchFolder folder;
  fs::create_symlink("target", folder / "link");
  write_file(folder / "link", "text");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_bytes(folder / "target"), "text");
}

TEST(Files, APipeIsWrittenToAndReadToItsEnd) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::string content(300'000, 'x');
  const std::jthread writer([&] { write_file(folder / "pipe", content); });
  EXPECT_EQ(read_bytes(folder / "pipe"), content);
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST(Files, RedirectedStandardOutputKeepsWhatItHas) {
  testing::internal::CaptureStdout();
  std::fputs("before ", stdout);
  write_file("/dev/stdout", "report");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before report");
}

TEST(Files, DigestIsXxh128) { EXPECT_EQ(digest(""), "99aa06d3014798d86001c324468d497f"); }

TEST(Files, AGlobMatchesTheWholeText) {
  EXPECT_TRUE(matches_glob("Conc?t*", "ConcatV2"));
  EXPECT_TRUE(matches_glob("*/op_host/*", "a/b/op_host/c.cpp"));
  EXPECT_FALSE(matches_glob("Concat", "ConcatV2"));
}

}  // namespace
}  // namespace infercheck::system
