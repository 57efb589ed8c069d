// The edges of the quantisers, their gradients and the quantised products: modes, limits and silences.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(QuantisationRulings, Tiles) {
  expect_rulings(
      "DynamicBlockQuant",
      {{"x=float16[3,128])", "float8_e5m2[3,128], float32[3,1]"},
       {"x=float16[2,129,129], row_block_size=128, dst_type=2)", "int8[2,129,129], float32[2,2,2]"},
       {"x=float16[-1,-1])", "float8_e5m2[-1,-1], float32[-1,-1]"},
       {"x=float16[-2])", "float8_e5m2[-2], float32[-2]"},
       {"x=float16[0,5])", "float8_e5m2[0,5], float32[0,1] beyond C4"},
       {"x=float16[3,5], col_block_size=2)", "float8_e5m2[3,5], float32[3,3] beyond C5"},
       {"x=float16[3,5], dst_type=34)", "hifloat8[3,5], float32[3,1] beyond C6"},
       {"x=float16[3,5]) on Ascend910B", "float8_e5m2[3,5], float32[3,1] beyond C7"},
       {"x=float16[5])", "reject C1"},
       {"x=float16[3,5], row_block_size=0)", "reject C2"},
       {"x=float16[3,5], dst_type=29)", "reject C3"}});
}

TEST(QuantisationRulings, MicroscalingAlongAnAxis) {
  expect_rulings(
      "DynamicMxQuant",
      {{"x=float16[3,64])", "float4_e2m1[3,64], float8_e8m0[3,1,2]"},
       {"x=float16[65,4], axis=0)", "float4_e2m1[65,4], float8_e8m0[2,4,2]"},
       {"x=float16[-1,129], blocksize=64, dst_type=35)", "float8_e5m2[-1,129], float8_e8m0[-1,2,2]"},
       {"x=float16[4], dst_type=38)", "float6_e3m2[4], float8_e8m0[1,2] beyond C4"},
       {"x=float32[4])", "float4_e2m1[4], float8_e8m0[1,2] beyond C5"},
       {"x=float16[3])", "float4_e2m1[3], float8_e8m0[1,2] beyond C6"},
       {"x=float16[4], scale_alg=1)", "float4_e2m1[4], float8_e8m0[1,2] beyond C7"},
       {"x=float16[4], max_low_bound=1.0)", "float4_e2m1[4], float8_e8m0[1,2] beyond C8"},
       {"x=float16[4], axis=1)", "reject C1"},
       {"x=float16[4], blocksize=0)", "reject C2"},
       {"x=float16[4], dst_type=2)", "reject C3"}});
}

TEST(QuantisationRulings, MicroscalingOfTiles) {
  expect_rulings(
      "DynamicBlockMxQuant",
      {{"x=float16[5,65,130])", "float4_e2m1[5,65,130], float8_e8m0[5,65,3,2], float8_e8m0[5,2,130,2]"},
       {"x=float16[-1,64])", "float4_e2m1[-1,64], float8_e8m0[-1,1,2], float8_e8m0[-1,64,2]"},
       {"x=float16[3,4], scale_alg=1)", "float4_e2m1[3,4], float8_e8m0[3,1,2], float8_e8m0[1,4,2] beyond C5"},
       {"x=float16[4])", "reject C1"},
       {"x=float16[3,4], dst_type=34)", "reject C2"}});
}

TEST(QuantisationRulings, PerToken) {
  expect_rulings("DynamicQuant",
                 {{"x=float16[2,-1,-1], smooth_scales=float16[8])", "int8[2,-1,8], float32[2,-1]"},
                  {"x=float16[0,8], dst_type=29)", "int4[0,8], float32[0]"},
                  {"x=float16[8])", "int8[8], float32[] beyond C6"},
                  {"x=float16[2,8], dst_type=34) on Ascend910B", "hifloat8[2,8], float32[2] beyond C10"},
                  {"x=float16[2,8]) on Ascend310P", "int8[2,8], float32[2] beyond C11"},
                  {"x=float16[2,8], smooth_scales=float16[2])", "reject C4"}});
}

TEST(QuantisationRulings, KroneckerFactors) {
  const std::string x = "x=float16[5,9,8], kronecker_p1=float16[9,9], ";
  const std::string all = x + "kronecker_p2=float16[8,8], ";
  expect_rulings(
      "FlatQuant",
      {{all + "dst_dtype=29)", "int4[5,9,8], float32[5]"},
       {all + "dst_dtype=40)", "float4_e2m1[5,72], float8_e8m0[5,2,2]"},
       {all + "dst_dtype=3)", "[-2], float32[5] beyond C8"},
       {all + "dst_dtype=2)", "reject C3"},
       {all + "group_list=int64[3], group_list_type=2)", "reject C4"},
       {all + "group_list=int64[3]) on Ascend950", "int4[5,9,8], float32[5] beyond C9"},
       {x + "kronecker_p2=float16[0,0])", "reject C2 C6"},
       {x + "kronecker_p2=float16[0,0], dst_dtype=40)", "float4_e2m1[5,72], float8_e8m0[5,2,2] beyond C6"},
       {"x=float16[-2], kronecker_p1=float16[9,9], kronecker_p2=float16[8,8])", "int4[-1,9,8], float32[-1]"},
       {"x=float16[9,8], kronecker_p1=float16[9,9], kronecker_p2=float16[8,8])", "reject C1"}});
}

TEST(QuantisationRulings, QuantisedSwiglu) {
  const std::string wide = "x=float16[3,1024], ";
  expect_rulings(
      "SwigluGroupQuant",
      {{"x=bfloat16[-1,768])", "float8_e4m3fn[-1,384], float32[-1,3], bfloat16[-1,384]"},
       {"x=float16[3,258])", "float8_e4m3fn[3,129], float32[3,2], float16[3,129] beyond C7"},
       {wide + "quant_mode=1, dst_type=40, round_scale=true)",
        "float4_e2m1[3,512], float8_e8m0[3,8,2], float16[3,512]"},
       {wide + "quant_mode=3, dst_type=0)", "hifloat8[3,512], float32[1], float16[3,512]"},
       {wide + "quant_mode=3, group_index=int64[7])", "hifloat8[3,512], float32[7], float16[3,512]"},
       {wide + "quant_mode=2, scale=float32[1])", "hifloat8[3,512], [-2], float16[3,512]"},
       {wide + "block_size=64)", "float8_e4m3fn[3,512], [-2], float16[3,512] beyond C10"},
       {"x=float16[3,255])", "reject C1"},
       {wide + "quant_mode=-1)", "reject C2"},
       {wide + "quant_mode=4)", "unspecified"},
       {wide + "dst_type=40)", "reject C3"},
       {wide + "weight=float32[4])", "reject C4"},
       {wide + "group_index=int64[2,2])", "reject C5"},
       {wide + "quant_mode=2)", "reject C6"},
       {wide + "quant_mode=2, group_index=int64[2], scale=float32[1])", "reject C6"}});
}

TEST(QuantisationRulings, SwigluGradients) {
  const std::string both = "grad_y=float16[3,4], x=float16[3,8], ";
  expect_rulings("SwigluGroupGrad",
                 {{both + "weight=float32[-2], y_origin=float16[3,4])", "float16[3,8], float32[3,1]"},
                  {both + "weight=float32[3,1])", "float16[3,8] beyond C6"},
                  {both + "weight=float32[3], y_origin=float16[3,4])", "reject C2"},
                  {"grad_y=float16[3,4], x=float16[-2])", "float16[3,8]"},
                  {"grad_y=float16[0,4], x=float16[0,8])", "float16[0,8]"},
                  {"grad_y=float16[3,4], x=float32[3,8])", "float16[3,8] beyond C5"},
                  {"grad_y=float16[3,4], x=float16[3,9])", "reject C1"}});
  expect_rulings("SwiGluGrad", {{"y_grad=float16[2,3], x=float16[-1,-1], dim=0)", "float16[4,3]"},
                                {"y_grad=float16[2], x=float32[4])", "[4] beyond C4"},
                                {"y_grad=float16[2], x=float16[4]) on Ascend910B", "float16[4] beyond C5"},
                                {"y_grad=float16[2], x=float16[4], dim=1)", "reject C1"},
                                {"y_grad=float16[2], x=float16[5])", "reject C2"}});
}

TEST(QuantisationRulings, ClampBounds) {
  expect_rulings(
      "ActULQClampMaxGrad",
      {{"y_grad=float16[2,3], clamp_max_mask=bool[2,3], x_clamped_loss=float16[2,3])", "float16[]"},
       {"y_grad=float32[-2], clamp_max_mask=bool[-2], x_clamped_loss=float32[-2])", "float32[]"},
       {"y_grad=float16[2], clamp_max_mask=bool[1], x_clamped_loss=float16[2])", "reject C1"}});
  expect_rulings(
      "ActULQClampMinGrad",
      {{"y_grad=float16[2], clamp_min_mask=float32[2], x_clamped_loss=float16[2])", "float16[] beyond C2"},
       {"y_grad=float16[0], clamp_min_mask=bool[0], x_clamped_loss=float16[0])", "float16[] beyond C3"}});
}

TEST(QuantisationRulings, ProductsV3) {
  const std::string factors = "x1=int8[2,3], x2=int8[3,4], ";
  expect_rulings(
      "QuantBatchMatmulV3",
      {{"x1=int8[6,1,3,2], x2=int8[5,3,4], scale=uint64[4], dtype=2, transpose_x1=true)", "int8[6,5,2,4]"},
       {"x1=int8[-2], x2=int8[3,4], scale=uint64[4], dtype=1)", "float16[-2]"},
       {"x1=int8[0,3], x2=int8[3,4], scale=uint64[4], dtype=1)", "float16[0,4] beyond C5"},
       {"x1=int8[2,3], x2=int8[4,4], scale=uint64[4], dtype=1)", "reject C2"},
       {"x1=int8[3], x2=int8[3,4], scale=uint64[4], dtype=1)", "unspecified"},
       {"x1=int8[2,3], x2=int8[3,4]@FRACTAL_NZ, scale=uint64[4], dtype=1)", "unspecified"},
       {"x1=int4[2,3], x2=int4[3,4], scale=uint64[4], dtype=1)", "float16[2,4] beyond C10"},
       {factors + "scale=uint64[3], dtype=1)", "reject C4"},
       {factors + "scale=uint64[4], dtype=9)", "reject C6 C7"},
       {factors + "scale=uint64[4], dtype=0)", "float32[2,4] beyond C7"},
       {factors + "scale=uint64[1,4], dtype=1)", "float16[2,4] beyond C8"},
       {factors + "scale=uint64[4], bias=int32[1,4], dtype=1)", "float16[2,4] beyond C9"},
       {factors + "scale=uint64[4], dtype=27) on Ascend910B", "bfloat16[2,4] beyond C11"}});
}

TEST(QuantisationRulings, ProductsV4) {
  const std::string micro =
      "x1=float8_e4m3fn[-1,72], x2=float4_e2m1[5,72], x1_scale=float8_e8m0[-1,2,2], "
      "x2_scale=float8_e8m0[5,2,2], transpose_x2=true, group_size=32, ";
  expect_rulings("QuantBatchMatmulV4",
                 {{micro + "dtype=27)", "bfloat16[-1,5]"},
                  {micro + "dtype=-1)", "[-1,5] beyond C9"},
                  {micro + "dtype=1, compute_type=0)", "float16[-1,5] beyond C8"},
                  {micro + "dtype=1, bias=float16[1,4])", "reject C3"},
                  {micro + "dtype=1, x2_table=int8[16])", "unspecified"},
                  {"x1=int8[7,2,3], x2=int8[3,4], x2_scale=uint64[4], dtype=2)", "int8[7,2,4] beyond C7 C9"},
                  {"x1=float8_e4m3fn[2,64], x2=float32[4,8], dtype=1, transpose_x2=true)", "unspecified"}});
}

}  // namespace
}  // namespace infercheck::reference
