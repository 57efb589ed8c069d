// What the oracle tables cannot show of pool gradients, segments and training statistics.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

/// Three images of one shape, as the gradient of a max pool with a window of 1 takes them.
std::string three_images(const std::string& image) {
  return "orig_input=" + image + ", orig_output=" + image + ", grad=" + image +
         ", ksize=[1,1,1,1], strides=[1,1,1,1])";
}

TEST(GradientRulings, MaxPoolV3Grad) {
  expect_rulings("MaxPoolV3Grad", {{three_images("float16[0,3,4,5]"), "float16[0,3,4,5]"},
                                   {three_images("float16[-2]"), "float16[-1,-1,-1,-1]"},
                                   {three_images("bfloat16[2,3,4,5]"), "bfloat16[2,3,4,5] beyond C7"},
                                   {three_images("float16[2,3,4,5,6]"), "reject C1"},
                                   {three_images("float16[2,3,4,5]@NHWC"), "unspecified"}});
  const auto pooled = [](const std::string& image, const std::string& rest) {
    return answer("MaxPoolV3Grad(orig_input=float16[2,3,5,5], orig_output=" + image + ", grad=" + image +
                  ", strides=[1,1,3,3], " + rest + ")");
  };
  EXPECT_EQ(pooled("float16[2,3,2,2]", "ksize=[1,1,3,3], ceil_mode=true"), "float16[2,3,5,5]");
  EXPECT_EQ(pooled("float16[2,3,2,2]", "ksize=[1,1,3,3]"), "reject C4");
  EXPECT_EQ(pooled("float16[2,3,2,2]", "ksize=[1,1,1,1], ceil_mode=true"), "unspecified");
  EXPECT_EQ(pooled("float16[2,3,0,0]", "ksize=[1,1,9,9]"), "unspecified");
  EXPECT_EQ(pooled("float16[2,3,1,1]", "ksize=[1,1,3,3], global_pooling=true"), "float16[2,3,5,5] beyond C7");
  EXPECT_EQ(pooled("int32[2,3,1,1]", "ksize=[1,1,3,3]"), "[2,3,5,5] beyond C5");
}

TEST(GradientRulings, MaxPool3DGrad) {
  const auto pooled = [](const std::string& x, const std::string& rest) {
    return answer("MaxPool3DGrad(orig_x=float16" + x + "@NCDHW, orig_y=float16[2,3,2,2,2]@NCDHW, " +
                  R"(grads=float16[-2]@NCDHW, strides=[1,1,2,2,2], data_format="NCDHW", )" + rest + ")");
  };
  const std::string window = "ksize=[1,1,2,2,2], pads=[0,0,0,0,0,0]";
  EXPECT_EQ(pooled("[-2]", window), "float16[2,3,-1,-1,-1]");
  EXPECT_EQ(pooled("[2,3,3,4,4]", window), "float16[2,3,3,4,4]");
  EXPECT_EQ(pooled("[2,3,3,4,4]", window + R"(, padding="VALID")"), "reject C4");
  EXPECT_EQ(pooled("[2,3,4,4,4]", window + R"(, padding="CALCULATED")"), "float16[2,3,4,4,4] beyond C7");
  EXPECT_EQ(pooled("[2,3,4,4,4]", window + R"(, padding="FULL")"), "reject C3");
  EXPECT_EQ(pooled("[2,3,4,4,4]", "ksize=[2,2,2], pads=[]"), "float16[2,3,4,4,4] beyond C6 C7");
}

TEST(GradientRulings, AveragePools) {
  const std::string window = "input_grad=float16[2,3,1,1]@NCHW, ksize=[1,1,2,2], strides=[1,1,2,2], ";
  const std::string shape = window + "orig_input_shape=int32[4]";
  expect_rulings("AvgPoolV2Grad",
                 {{shape + ")", "float16[2,3,-1,-1]"},
                  {shape + "{2,3,3,2})", "float16[2,3,3,2]"},
                  {shape + "{2,3,4,2})", "reject C4"},
                  {shape + "{2,3,9,7}, global_pooling=true)", "float16[2,3,9,7]"},
                  {shape + "{2,3,9,7}, global_pooling=true, pads=[])", "float16[2,3,9,7] beyond C6"},
                  {shape + "{-1,3,3,2})", "unspecified"},
                  {shape + R"({2,3,2,2}, padding_mode="VALID", ceil_mode=true))", "unspecified"},
                  {window + "orig_input_shape=int32[3]{3,2,2})", "unspecified"},
                  {window + "orig_input_shape=int32[5])", "reject C1"}});
  const std::string volume = "grads=float16[2,2,2,2,3]@NDHWC, ksize=[2,2,2], strides=[2,2,2], pads=[0,0,0], ";
  expect_rulings("AvgPool3DGrad", {{volume + "orig_input_shape=int32[5]{2,4,4,4,3})", "float16[2,4,4,4,3]"},
                                   {volume + "orig_input_shape=int32[5]{2,3,4,4,4})", "unspecified"},
                                   {volume + "orig_input_shape=int32[5]{2,4,4,6,3})", "reject C4"}});
}

TEST(GradientRulings, SortedSegments) {
  expect_rulings("SegmentSum", {{"x=float16[3,5], segment_ids=int32[3]{2,2,6})", "float16[7,5]"},
                                {"x=float16[3,5], segment_ids=int32[3])", "float16[-1,5]"},
                                {"x=float16[0,5], segment_ids=int32[0])", "float16[0,5] beyond C4"},
                                {"x=float16[2,5], segment_ids=int32[2]{1,0})", "reject C3"},
                                {"x=float16[2,5], segment_ids=int32[2]{-1,0})", "reject C3"},
                                {"x=float16[2,5], segment_ids=int32[3])", "reject C2"}});
  expect_rulings("SparseSegmentMean",
                 {{"x=float16[-2], indices=int32[1], segment_ids=int32[1]{4})", "float16[-2]"},
                  {"x=float16[2,3], indices=int32[1]{2}, segment_ids=int32[1]{4})", "float16[5,3] beyond C5"},
                  {"x=float16[], indices=int32[1], segment_ids=int32[1])", "reject C1"}});
}

TEST(GradientRulings, CountedSegments) {
  const std::string pairs = "grad=float16[3,5], indices=int32[-1], segment_ids=int32[4], output_dim0=int32";
  expect_rulings("SparseSegmentSumGrad", {{pairs + "[])", "float16[-1,5]"},
                                          {pairs + "[1]{6})", "float16[6,5] beyond C5"},
                                          {pairs + "[]{0})", "float16[0,5] beyond C4"},
                                          {pairs + "[]{-1})", "reject C3"},
                                          {pairs + "[2]{6,6})", "reject C3"}});
  const std::string count = "num_segments=int64[]{7}, ";
  expect_rulings("UnsortedSegmentSum",
                 {{count + "x=float16[2,-1,4], segment_ids=int32[2,3])", "float16[7,4]"},
                  {count + "x=float16[2,3], segment_ids=int32[-2])", "float16[-2]"},
                  {count + "x=float16[2,3], segment_ids=int32[])", "float16[7,2,3] beyond C5"},
                  {count + "x=float16[2,3], segment_ids=int32[3])", "reject C2"},
                  {count + "x=float16[2,3], segment_ids=int32[2], is_preprocessed=true)", "unspecified"}});
}

TEST(GradientRulings, TrainingStatistics) {
  expect_rulings("INTrainingReduceV2",
                 {{"x=float16[2,-1,-1])", "float32[2,-1,1], float32[2,-1,1]"},
                  {"x=float16[2,3,0])", "float32[2,3,1], float32[2,3,1] beyond C3"},
                  {"x=float16[2,3]@NCHW)", "float32[2,3], float32[2,3] beyond C2"},
                  {"x=float16[2])", "reject C1"},
                  {"x=float16[2,4,5,3]@NHWC)", "float32[2,1,1,3], float32[2,1,1,3] beyond C2"},
                  {"x=float16[2,4,3]@NHWC)", "unspecified"}});
  expect_rulings("BNTrainingReduce", {{"x=float16[0,4,5,3]@NHWC)", "float32[3], float32[3]"},
                                      {"x=float16[2,3]@NCHW)", "float32[3], float32[3] beyond C2"},
                                      {"x=float16[2,3]@NHWC)", "reject C1"},
                                      {"x=float16[2,3,4,5])", "unspecified"}});
  expect_rulings("BN3DTrainingReduce", {{"x=float16[-2]@NCDHW)", "float32[-1], float32[-1]"},
                                        {"x=float16[0,4,5,6,0]@NDHWC)", "float32[0], float32[0]"},
                                        {"x=float16[0,3,4,5,6]@NCDHW)", "float32[3], float32[3] beyond C3"}});
}

}  // namespace
}  // namespace infercheck::reference
