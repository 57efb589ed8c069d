#include "tool/report/destinations.h"

#include <gmock/gmock.h>

#include <cstdio>

#include "../system/scratch_folder.h"
#include "core/error.h"

namespace infercheck::report {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string numbered_report(std::size_t index) { return "report " + std::to_string(index); }

TEST(Destinations, RefusesWhatCannotBeWrittenAndLeavesNothingBehind) {
  const ScratchFolder scratch;
  const std::filesystem::path& folder = scratch.path();
  const auto opening = [](std::vector<std::filesystem::path> files) {
    return [files = std::move(files)] { const Destinations destinations(files); };
  };
  opening({folder / "new/deep/a.xml", "", "/dev/null", "/dev/null"})();
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  system::write_cache_file(folder / "file", "");
  EXPECT_THAT(opening({folder}), ThrowsMessage<Error>(HasSubstr("it is a folder")));
  EXPECT_THAT(opening({folder / "new/"}), ThrowsMessage<Error>(HasSubstr("it is a folder")));
  EXPECT_THAT(opening({folder / "file/a.xml"}), ThrowsMessage<Error>(HasSubstr("Not a directory")));
  EXPECT_THAT(opening({folder / "a", folder / "./a"}), ThrowsMessage<Error>(HasSubstr("two reports")));
}

TEST(Destinations, OneFailureLosesNoOtherReport) {
  const ScratchFolder scratch;
  const Destinations destinations({scratch.path() / "a", "/dev/full", scratch.path() / "c"});
  std::vector<std::string> errors;
  destinations.write(numbered_report, errors);
  EXPECT_THAT(errors, testing::ElementsAre(HasSubstr("No space left")));
  EXPECT_EQ(system::read_bytes(scratch.path() / "a"), "report 0");
  EXPECT_EQ(system::read_bytes(scratch.path() / "c"), "report 2");
}

TEST(Destinations, AReportHasStandardOutputToItself) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  {
    const Destinations destinations({"/dev/stdout"});
    std::fputs("before ", stdout);
    std::vector<std::string> errors;
    destinations.write(numbered_report, errors);
    std::fputs("after", stdout);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "before after");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "report 0");
}

}  // namespace
}  // namespace infercheck::report
