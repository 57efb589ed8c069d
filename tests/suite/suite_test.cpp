#include <gmock/gmock.h>

#include "tool/system/process.h"

namespace infercheck {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// All that the tests print, which must end with that status.
std::string run_laws(const std::string& filter, int status, const std::string& settings = "") {
  const system::Completion done = system::run(
      {.arguments = {WRONG_LAWS, "--gtest_filter=" + filter}, .environment = {"RC_PARAMS=" + settings}});
  EXPECT_EQ(done.status, status) << done.output << done.errors;
  return done.output + done.errors;
}

TEST(LawSuite, FailsBroadcastCommutativityWithAShrunkCase) {
  EXPECT_THAT(run_laws("Add.commutative", 1),
              ContainsRegex(R"(case +Add\(x1=float16\[1?\], x2=float16\[1?\]\))"));
}

TEST(LawSuite, FailsConcatDimSummationWithAShrunkCase) {
  EXPECT_THAT(run_laws("ConcatD.concat_sum", 1),
              HasSubstr("case      ConcatD(x=(float16[1], float16[1]), concat_dim=0"));
}

TEST(LawSuite, FailsUnknownRankPropagationWithAShrunkCase) {
  const std::string output = run_laws("Mul.unknown_rank", 1);
  EXPECT_THAT(output, HasSubstr("case      Mul(x1=float16[-2], x2=float16[-2])"));
  EXPECT_THAT(output, HasSubstr("twin      Mul(x1=float16[], x2=float16[])"));
}

TEST(LawSuite, ShrinksWhatOnlyASanitizerSees) {
  const std::string output = run_laws("Scratch.no_crash", 1);
  EXPECT_THAT(output, HasSubstr("crashes (heap-buffer-overflow)"));
  EXPECT_THAT(output, HasSubstr("case      Scratch(x1=float16[1,1,1], x2=float16["));
}

TEST(LawSuite, APassingPropertyReportsItsDistribution) {
  const std::string output = run_laws("Mul.commutative", 0);
  EXPECT_THAT(output, HasSubstr("OK, passed 2000 tests"));
  EXPECT_THAT(output, HasSubstr("% - \"valid, dims hidden\""));
}

TEST(LawSuite, FollowsRapidChecksSettings) {
  EXPECT_THAT(run_laws("Mul.commutative", 0, "max_success=7"), HasSubstr("OK, passed 7 tests"));
  // The smallest operands are two scalars.
  EXPECT_THAT(run_laws("Add.commutative", 0, "max_size=0"), HasSubstr("OK, passed"));
}

TEST(LawSuite, ReproducesAFailureAtOnceAndSkipsTheOtherProperties) {
  const std::string first = run_laws("Add.commutative", 1, "seed=77");
  const std::size_t start = first.find("reproduce=");
  ASSERT_NE(start, std::string::npos) << first;
  const std::string again = run_laws("*.commutative", 1, first.substr(start, first.find('"', start) - start));
  const std::size_t at = first.find("  case ");
  EXPECT_THAT(again, HasSubstr(first.substr(at, first.find('\n', at) - at)));
  EXPECT_THAT(again, HasSubstr("Falsifiable after 1 tests"));
  EXPECT_THAT(again, HasSubstr("SKIPPED ] Mul.commutative"));
}

}  // namespace
}  // namespace infercheck
