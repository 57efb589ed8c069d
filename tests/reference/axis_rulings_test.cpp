// What the oracle tables cannot show of the operators on axes: unknowns, limits and unspecified cases.
#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(Rulings, Reductions) {
  expect_rulings("ReduceSum", {
                                  {"x=fp16[2,-1,4], axes=int32[1]{-1})", "float16[2,-1]"},
                                  {"x=fp16[3,3,3,5], axes=int32[2])", "float16[3,-1]"},
                                  {"x=fp16[1,3], axes=int32[1], keep_dims=true)", "float16[1,-1]"},
                                  {"x=fp16[2,3], axes=int32[-1])", "float16[-2]"},
                                  {"x=fp16[-2], axes=int32[0]{}, noop_with_empty_axes=false)", "float16[]"},
                                  {"x=fp16[2,3], axes=int32[2]{1,-1})", "unspecified"},
                                  {"x=fp16[], axes=int32[1]{0})", "unspecified"},
                                  {"x=fp16[], axes=int32[1]{1})", "reject C2"},
                                  {"x=bool[2,3], axes=int32[1]{0})", "[3]"},
                              });
  expect_rulings("ReduceMax", {{"x=fp16[0,3], axes=int32[1]{0})", "float16[3] beyond C4"}});
  expect_rulings("ReduceAll", {{"x=bool[2,3], axes=int32[0]{})", "unspecified"}});
}

TEST(Rulings, Selections) {
  expect_rulings("ArgMaxV2", {
                                 {"x=fp16[0,3], dimension=int32[])", "int64[0]"},
                                 {"x=fp16[2], dimension=int32[]{0}, dtype=float32)", "reject C2"},
                                 {"x=fp16[2], dimension=int32[2]{0,0})", "reject C5"},
                             });
  expect_rulings("TopKV2", {{"x=fp16[2,1..5], k=int32[])", "float16[2,0..5], int32[2,0..5]"}});
}

TEST(Rulings, Splits) {
  expect_rulings("Pack", {
                             {"x=(fp16[-2], fp16[2,-1], fp16[-1,5]), N=3)", "float16[3,2,5]"},
                             {"x=(fp16[2], fp16[2]), N=3)", "unspecified"},
                         });
  expect_rulings("Unpack", {{"x=fp16[2,3], num=3)", "reject C2"}, {"x=fp16[0], num=0)", "unspecified"}});
  expect_rulings("Split", {
                              {"split_dim=int32[], x=fp16[3,4], num_split=2)", "float16[3,2], float16[3,2]"},
                              {"split_dim=int32[]{1}, x=fp16[3,4], num_split=2, out.y=3)", "unspecified"},
                          });
  const std::string in_two = ", split_dim=int32[]{0}, num_split=2)";
  expect_rulings("SplitV",
                 {
                     {"x=fp16[5], size_splits=int32[2]{-1,2}" + in_two, "float16[3], float16[2] beyond C7"},
                     {"x=fp16[5], size_splits=int32[2]{-1,-1}" + in_two, "reject C2 C7"},
                     {"x=fp16[5,3], size_splits=int32[-1]" + in_two, "float16[-1,3], float16[-1,3]"},
                 });
}

TEST(Rulings, Slices) {
  expect_rulings("Slice", {
                              {"x=fp16[5], offsets=int32[1]{1}, size=int32[1]{-1})", "float16[4] beyond C3"},
                              {"x=fp16[-2], offsets=int32[-1], size=int32[2]{2,3})", "float16[2,3]"},
                              {"x=fp16[5], offsets=int32[]{1}, size=int32[1]{1})", "unspecified"},
                              {"x=fp16[5], offsets=int32[]{1}, size=int32[1,1]{1})", "reject C1"},
                          });
  const std::string backwards = "begin=int64[1]{-1}, end=int64[1]{0}, strides=int64[1]{-9223372036854775808}";
  expect_rulings(
      "StridedSlice",
      {
          {"x=fp16[5,3], " + backwards + ")", "float16[1,3]"},
          {"x=fp16[5,3], " + backwards + ", end_mask=2)", "unspecified"},
          {"x=fp16[5,3], begin=int32[1], end=int32[1], strides=int32[1], shrink_axis_mask=1)", "float16[3]"},
      });
  expect_rulings(
      "StridedSliceV3",
      {
          {"x=fp16[5,6], begin=int32[1]{1}, end=int32[2]{4,2})", "float16[3,2]"},
          {"x=fp16[5,6], begin=int32[1], end=int32[1]{4}, axes=int32[1]{1})", "float16[5,-1]"},
          {"x=fp16[5], begin=int32[1]{-9}, end=int32[1]{-9}, strides=int32[1]{-1})", "unspecified"},
      });
}

TEST(Rulings, RearrangementsAndRepeats) {
  expect_rulings("Transpose", {
                                  {"x=fp16[3,3], perm=int32[-1])", "float16[3,3]"},
                                  {"x=fp16[-2], perm=int32[2]{1,0})", "float16[-1,-1]"},
                                  {"x=fp16[2,3], perm=int32[2]{-1,0})", "float16[3,2] beyond C3"},
                              });
  expect_rulings("Squeeze", {{"x=fp16[-1,3])", "float16[-2]"}, {"x=fp16[-1,3], axis=[0])", "float16[3]"}});
  expect_rulings("BroadcastTo", {
                                    {"x=fp16[1,3], shape=int32[3])", "float16[-1,-1,3]"},
                                    {"x=fp16[3], shape=int32[1]{-1})", "unspecified"},
                                });
  expect_rulings("Expand", {{"x=fp16[2,3], shape=int32[1]{1})", "float16[2,3] beyond C4"}});
  expect_rulings("Tile", {
                             {"x=fp16[2,3], multiples=int32[1]{2})", "float16[2,6] beyond C4"},
                             {"x=fp16[-1,-1], multiples=int32[2]{0,2})", "float16[0,-1]"},
                         });
}

std::string range_of(const std::string& dtype, const char* start, const char* limit, const char* delta) {
  return "start=" + dtype + "[]{" + start + "}, limit=" + dtype + "[]{" + limit + "}, delta=" + dtype +
         "[]{" + delta + "}";
}

TEST(Rulings, ShapesFromValues) {
  expect_rulings("Range", {
                              {range_of("int64", "-9223372036854775807", "9223372036854775807", "4") + ")",
                               "int64[4611686018427387904]"},
                              {range_of("fp32", "0", "1", "0.3") + ")", "float32[4]"},
                              {range_of("fp32", "0", "0.3", "0.1") + ")", "unspecified"},
                              {range_of("fp16", "0", "65504", "6053.5") + ")", "float16[11]"},
                              {range_of("fp32", "0", "inf", "1") + ")", "unspecified"},
                              {range_of("fp32", "0.5", "4", "0.25") + ", out.y=int32)", "unspecified"},
                              {"start=int32[]{0}, limit=fp32[], delta=fp32[]{1})", "float32[-1] beyond C4"},
                          });
  expect_rulings("OneHot",
                 {{"x=int32[2], depth=int32[]{-1}, on_value=fp16[], off_value=fp16[])", "unspecified"}});
  expect_rulings("Fill", {{"dims=int8[1]{2}, value=fp16[])", "unspecified"}});
  expect_rulings("ScatterNd", {{"indices=int32[4,1], x=fp16[4,3], shape=int32[-1])", "float16[-1,3]"}});
}

TEST(Rulings, Pads) {
  expect_rulings("Pad", {
                            {"x=fp16[-2], paddings=int32[2,2])", "float16[-1,-1]"},
                            {"x=fp16[4], paddings=int32[2]{1,-2})", "float16[3] beyond C5"},
                            {"x=fp16[2,2,2], paddings=int32[2,3]{0,0,0,1,1,1})", "unspecified"},
                        });
  expect_rulings("PadV3",
                 {{R"(x=fp16[4], paddings=int32[2]{1,3}, mode="REFLECT"))", "float16[8] beyond C8"}});
  expect_rulings("MirrorPad", {{R"(x=fp16[4], paddings=int32[1,2]{5,0}, mode="SYMMETRIC"))", "reject C5"}});
}

}  // namespace
}  // namespace infercheck::reference
