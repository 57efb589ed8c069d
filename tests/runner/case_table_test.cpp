#include "tool/tables/case_table.h"

#include <gmock/gmock.h>

namespace infercheck::runner {
namespace {

TEST(CaseTable, ASampleHasEveryFormAndSpansTheFile) {
  std::string text = "testcase_name;input_shapes\r";
  for (int row = 2; row < 1000; ++row)
    text += row == 501 ? "rare;((2,3,4),)\r" : "usual;((" + std::to_string(row) + ",),)\r";
  const std::vector<CaseLine> sample = sample_rows(read_case_table("t.csv", text).rows, 10);
  ASSERT_EQ(sample.size(), 10U);
  EXPECT_THAT(sample, testing::Contains(testing::AllOf(testing::Field(&CaseLine::text, "rare"),
                                                       testing::Field(&CaseLine::line, 501))));
  EXPECT_LT(sample.front().line, 200);
  EXPECT_GT(sample.back().line, 800);
}

}  // namespace
}  // namespace infercheck::runner
