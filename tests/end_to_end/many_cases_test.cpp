#include "sandbox.h"

namespace infercheck {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class ManyCases : public Sandbox {
 protected:
  ManyCases() { write("op.cpp", operator_source("Same", kUnaryPorts, "  y = x;")); }

  /// Line N has the dim N. Every `wrong_every`-th expects another.
  void write_cases(const fs::path& file, int count, int wrong_every) const {
    std::string text;
    for (int line = 1; line <= count; ++line) {
      text += "Same(x=float16[" + std::to_string(line) + "]) -> [" +
              std::to_string(line % wrong_every == 0 ? 0 : line) + "]\n";
    }
    write(file, text);
  }
};

TEST_F(ManyCases, ReplayCountsEveryBatchAndShowsTheFirstFaults) {
  write_cases("many.txt", 20'001, 150);
  const system::Completion replay = run({"replay", "--src", ".", "many.txt"});
  EXPECT_EQ(replay.status, 1);
  EXPECT_THAT(replay.output, testing::StartsWith("many.txt:150: error"));
  EXPECT_THAT(replay.output, HasSubstr("many.txt:15000: error"));
  EXPECT_THAT(replay.output, HasSubstr("Same(x=float16[15000])"));
  EXPECT_THAT(replay.output, HasSubstr("33 more not shown\n"));
  EXPECT_THAT(replay.output, EndsWith("19868 passed, 133 failed\n"));
}

TEST_F(ManyCases, CheckSaysWhenItStopsReportingFaultyCases) {
  std::string text;
  for (int line = 0; line < 20'005; ++line) text += "Same(x=float16[\n";
  write("Same.cases", text);
  EXPECT_THAT(
      report_of({"check", ".", "--cases", "50"}, 2).problems,
      testing::AllOf(testing::SizeIs(20'001), testing::Contains(HasSubstr("over 20000 stored cases"))));
}

TEST_F(ManyCases, AModelThatComparesNothingGivesNoPass) {
  const std::string silent = "Add(x1=float16[2], x2=float16[2])";
  write("some.txt", silent + "\n" + silent + " -> [2]\n");
  const system::Completion some = run({"replay", "--reference", "some.txt"});
  EXPECT_EQ(some.status, 0);
  EXPECT_EQ(some.output, "1 passed, 0 failed, 1 unchecked\n");
  write("none.txt", silent + "\n");
  const system::Completion none = run({"replay", "--reference", "none.txt"});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.errors, HasSubstr("nothing was checked"));
}

}  // namespace
}  // namespace infercheck
