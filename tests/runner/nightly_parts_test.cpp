#include <gtest/gtest.h>

#include <thread>

#include "../system/scratch_folder.h"
#include "tool/campaign/corpus.h"
#include "tool/campaign/schedule.h"

namespace infercheck::runner {
namespace {

/// The seconds that each operator gets on one lane, when only the first keeps growing.
std::vector<double> play_schedule(std::size_t operators, double seconds) {
  campaign::Schedule schedule(operators, seconds, 1);
  std::vector<double> given(operators);
  double elapsed = 0;
  while (const auto turn = schedule.next(elapsed)) {
    given[turn->op] += turn->slice.seconds;
    elapsed += turn->slice.seconds;
    const bool grew = turn->op == 0 && turn->number % 4 != 3;
    schedule.report(*turn, {.fuzzed = true, .grew = grew, .edges_left = 10}, turn->slice.seconds);
  }
  EXPECT_NEAR(elapsed, seconds, 0.03);
  return given;
}

TEST(Schedule, TheBudgetIsKeptAndEveryOperatorGetsSome) {
  for (const std::size_t operators : {1, 1000}) {
    for (const double seconds : play_schedule(operators, 60)) ASSERT_GT(seconds, 0);
  }
}

TEST(Schedule, TimeGoesWhereCoverageGrows) {
  const std::vector<double> given = play_schedule(10, 600);
  EXPECT_GT(given[0], 5 * given[9]);
}

TEST(CorpusFile, WritersAtOnceLoseNoLine) {
  const ScratchFolder scratch;
  const campaign::CorpusFile file(scratch.path() / "deep/Op.corpus");
  {
    std::vector<std::jthread> writers;
    writers.reserve(4);
    for (int writer = 0; writer < 4; ++writer) {
      writers.emplace_back([&, writer] {
        for (int i = 0; i < 10; ++i) file.change({"Op(n=" + std::to_string(10 * writer + i) + ")"});
      });
    }
  }
  EXPECT_EQ(file.read().size(), 40U);
}

}  // namespace
}  // namespace infercheck::runner
