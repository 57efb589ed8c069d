// What the oracle tables cannot show of the network operators: unknowns, device limits and silences.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

/// Each row's call is `start`, then its own text, then the closing parenthesis.
void expect_calls(const std::string& start, std::initializer_list<Row> rows) {
  for (const Row& row : rows) EXPECT_EQ(answer(start + row.call + ")"), row.expected) << start << row.call;
}

TEST(NetworkRulings, MatrixProducts) {
  expect_calls("MatMulV3(",
               {{"x1=float16[2,-1], x2=float16[3,-1], bias=float16[4]", "float16[2,4]"},
                {"x1=float16[-2], x2=float16[3,4]", "float16[-1,4]"},
                {"x1=float16[5,2,3], x2=float16[3,4]", "reject C1"},
                {"x1=float16[2,3], x2=float16[3,4], bias=float16[2,4]", "float16[2,4] beyond C4"},
                {"x1=float16[2,3], x2=float32[3,4]", "[2,4] beyond C5"},
                {"x1=float16[3], x2=float16[3,4]", "unspecified"},
                {"x1=float16[2,3], x2=float16[3,4]@FRACTAL_NZ", "unspecified"}});
  expect_calls("BatchMatMulV3(", {{"x1=float16[-1,1,2,3], x2=float16[5,-1,3,4]", "float16[5,-1,2,4]"},
                                  {"x1=float16[-2], x2=float16[3,4]", "float16[-2]"},
                                  {"x1=float16[2,3], x2=float16[3,4], bias=float16[5,1,4]", "reject C3"}});
}

TEST(NetworkRulings, Convolutions) {
  expect_calls("Conv2DV2(filter=float16[4,3,3,3]@NCHW, ",
               {{"x=float16[-2]@NCHW, strides=[1,1,1,1]", "float16[-1,4,-1,-1]"},
                {"x=float16[2,3,5..9,8]@NCHW, strides=[1,1,2,1]", "float16[2,4,2..4,6]"},
                {"x=float16[2,3,2,8]@NCHW, strides=[1,1,2,1]", "float16[2,4,0,6] beyond C8"},
                {"x=float16[2,3,1,8]@NCHW, strides=[1,1,1,1]", "reject C7 C8"},
                {"x=float16[2,3,8,8]@NCHW, strides=[2,1,1,1]", "reject C2"},
                {"x=float16[2,3,8,8]@NCHW, strides=[1,1,1,1], pad_mode=\"FULL\"", "reject C3"},
                {"x=float16[2,8,8,3]@NHWC, strides=[1,1,1,1]", "float16[2,6,6,4] beyond C9 C10"},
                {"x=float16[2,3,8,8], strides=[1,1,1,1]", "unspecified"}});
  expect_calls(
      "Conv3DTransposeV2(x=float16[1,2,4,4,4]@NCDHW, filter=float16[2,3,1,1,1]@NCDHW, "
      "strides=[1,1,2,1,1], pads=[0,0,0,0,0,0], data_format=\"NCDHW\", ",
      {{"input_size=int32[5]{0,0,0,0,0}", "float16[1,3,7,4,4]"},
       {"input_size=int32[5]{1,3,8,4,4}", "float16[1,3,8,4,4] beyond C10"},
       {"input_size=int32[5]{1,2,7,4,4}", "reject C7"},
       {"input_size=int32[5]", "float16[1,3,-1,4,4]"}});
}

TEST(NetworkRulings, Pools) {
  const std::string window = "(ksize=[1,1,1,1], strides=[1,1,3,3], ";
  expect_calls("MaxPoolV3" + window, {{"x=float16[2,3,5,-1]@NCHW, ceil_mode=true", "float16[2,3,2,-1]"},
                                      {"x=float16[-2]@NCHW, global_pooling=true", "float16[-1,-1,1,1]"},
                                      {"x=float16[2,3,5,5]", "float16[2,3,2,2] beyond C8"},
                                      {"x=float16[2,3,5,5]@NCHW, pads=[0,-1,0,0]", "reject C3 C6"},
                                      {"x=float16[2,3,5,5]@NHWC", "unspecified"},
                                      {"x=float16[2,3,5,5]@NCHW, pads=[0,1,0,0]", "unspecified"},
                                      {"x=float16[3,5,5]@NCHW", "unspecified"}});
  expect_calls("AvgPoolV2" + window, {{"x=float16[2,3,4,4]@NCHW, ceil_mode=true", "float16[2,3,2,2]"},
                                      {"x=float16[2,3,5,4]@NCHW, ceil_mode=true", "unspecified"}});
  expect_calls(
      "MaxPool3D(x=float16[2,5,5,5,3]@NDHWC, ksize=[2], strides=[1], padding=\"VALID\", ",
      {{"dilation=[3,2,1,1,1]", "float16[2,3,4,4,3] beyond C8"}, {"dilation=[1,0,1,1,1]", "reject C2"}});
  expect_calls("MaxPoolWithArgmaxV3(x=float16[2,3,4,4], ksize=[2,2], strides=[2,2], ",
               {{"pads=[0,0]", "float16[2,3,2,2], int32[2,3,2,2]"},
                {"pads=[2,0]", "float16[2,3,4,2], int32[2,3,4,2] beyond C7"},
                {"pads=[0,0], dtype=1", "reject C8"}});
  expect_calls("AdaptiveAvgPool3d(output_size=[1,2,3], ",
               {{"x=float16[-1,-1,-1,-1,7]", "float16[-1,1,2,3,7]"},
                {"x=float16[4,0,4,7]", "reject C3 C4"},
                {"x=float16[2,4,4,4,7], data_format=\"NCHW\"", "reject C5"}});
}

TEST(NetworkRulings, Gathers) {
  expect_calls("GatherV2(",
               {{"x=float16[2,3], indices=int32[2], axis=int32[]", "float16[2,-1]"},
                {"x=float16[-1,3], indices=int32[2,4], axis=int32[]{1}, batch_dims=1", "float16[2,4]"},
                {"x=float16[2,3], indices=int32[2,4], axis=int32[]{0}, batch_dims=1", "reject C3"},
                {"x=float16[2,3], indices=int32[2], axis=int32[2]{0,1}", "reject C1"}});
  expect_calls("Embedding(indices=int32[4], ", {{"x=float16[2147483648,1]", "float16[4,1] beyond C2"}});
  expect_calls("GatherNd(x=float16[2,3], ",
               {{"indices=int32[4,-1]", "float16[-2]"}, {"indices=int32[4,0]", "float16[4,2,3] beyond C3"}});
}

TEST(NetworkRulings, Normalisations) {
  expect_calls("RmsNorm(", {{"x=float16[2,-1], gamma=float16[8]", "float16[2,8], float32[2,1]"},
                            {"x=float16[2,8], gamma=float16[-2]", "float16[2,8], float32[-1,1]"},
                            {"x=float16[2,8], gamma=float16[1,8]", "reject C1"}});
  expect_calls("LayerNormV3(x=float16[2,3,4], gamma=float32[4], beta=float32[4], begin_norm_axis=1, ",
               {{"begin_params_axis=-1", "float16[2,3,4], float32[2,1,1], float32[2,1,1]"},
                {"begin_params_axis=1", "reject C2"}});
  expect_calls(
      "BatchNormV3(weight=float32[3], bias=float32[3], running_mean=float16[3], running_var=float16[3], ",
      {{"x=float16[2,4,4,-1]@NHWC, is_training=false",
        "float16[2,4,4,3], float16[3], float16[3], float32[3], float32[3] beyond C4"},
       {"x=float16[2,3,4,4]", "unspecified"}});
  expect_calls("LayerNormV4(x=float16[2,3,4], ",
               {{"normalized_shape=int32[-1]", "float16[2,3,4], float32[-1,-1,1], float32[-1,-1,1]"}});
}

}  // namespace
}  // namespace infercheck::reference
