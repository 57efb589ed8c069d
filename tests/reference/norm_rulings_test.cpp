// The fused normalisations and their gradients: what their documents settle, and what they leave open.
// An open port reads as [-2] with no dtype, and is left out if no later port is given.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(NormRulings, RmsVariants) {
  expect_rulings("GemmaRmsNorm",
                 {{"x=float16[2,3,4], gamma=float16[3,4])", "float16[2,3,4], float32[2,1,1]"},
                  {"x=float16[2,4], gamma=float32[4])", "float16[2,4], float32[2,1] beyond C4"},
                  {"x=float16[2,4], gamma=float16[])", "reject C1"}});
  expect_rulings(
      "InplaceAddRmsNorm",
      {{"x1=float16[-2], x2=float16[2,-1], gamma=float16[4])", "float16[2,4], float32[2,1], float16[2,4]"},
       {"x1=float16[0,4], x2=float32[0,4], gamma=float16[4])", "[0,4], float32[0,1], [0,4] beyond C4 C5"},
       {"x1=float16[2,4], x2=float16[4], gamma=float16[4])", "reject C3"}});
  expect_rulings("AddRmsNormCast", {{"x1=bfloat16[0,4], x2=bfloat16[0,4], gamma=bfloat16[4])",
                                     "float32[0,4], bfloat16[0,4], float32[0,1], bfloat16[0,4]"}});
}

TEST(NormRulings, LayerVariants) {
  expect_rulings("LayerNorm", {{"x=float16[2,3,4], gamma=float32[4], beta=float32[4], begin_norm_axis=1, "
                                "begin_params_axis=-1)",
                                "float16[2,3,4], float32[2,1,1], float32[2,1,1]"}});
  const std::string mixed = "x1=float16[2,4], x2=float32[2,4], gamma=float32[4], beta=float32[4]";
  const std::string widened = "float32[2,4], float32[2,1], float32[2,1], float32[2,4]";
  expect_rulings("AddLayerNorm", {{mixed + ")", widened},
                                  {mixed + ", bias=float32[2,4])", widened},
                                  {mixed + ", bias=float32[-2])", widened},
                                  {mixed + ", bias=float32[2])", "reject C6"},
                                  {mixed + ") on Ascend310P", widened + " beyond L1"}});
  expect_rulings("InplaceAddLayerNorm",
                 {{mixed + ")", "[2,4], float32[2,1], float32[2,1], [2,4] beyond C4"}});
  expect_rulings("DeepNorm",
                 {{"x=float16[4], gx=float16[4], beta=float16[4], gamma=float16[4])",
                   "float32[1], float32[1], float16[4] beyond C2"},
                  {"x=float16[2,4], gx=float16[2,4], beta=float16[2,4], gamma=float16[4])", "reject C5"}});
}

TEST(NormRulings, Groups) {
  const std::string wide = "x=float16[3,8,5], gamma=float32[8], beta=float32[8], num_groups=";
  expect_rulings("GroupNorm", {{"x=float16[-2], gamma=float16[8], beta=float16[8], num_groups=2)",
                                "float16[-2], float16[-1,2], float16[-1,2]"},
                               {"x=float16[3,4,5,8]@NHWC, gamma=float16[8], beta=float16[8], num_groups=2)",
                                "unspecified"}});
  expect_rulings("GroupNormSilu", {{wide + "2)", "float16[3,8,5], [3,2], [3,2]"},
                                   {wide + "0)", "reject C3"},
                                   {"x=float16[3,8], num_groups=4) on Ascend910B",
                                    "float16[3,8], float16[3,4], float16[3,4] beyond L1"}});
  expect_rulings("GroupNormSwish", {{wide + "2)", "float16[3,8,5], float32[3,2], float32[3,2]"},
                                    {wide + R"(2, data_format="NHWC"))", "unspecified"}});
  expect_rulings(
      "GroupNormSiluQuant",
      {{"x=float16[3,8,0], quantScale=float32[8], num_groups=2)", "int8[3,8,0], float16[3,2], float16[3,2]"},
       {"x=float16[3,8], quantScale=float32[2], num_groups=2)", "reject C6"}});
}

TEST(NormRulings, GroupGradients) {
  const std::string saved = "mean=float32[3,2], rstd=float32[3,2], gamma=float32[8], dy=float16[-1,-1,5], ";
  expect_rulings(
      "GroupNormGrad",
      {{saved + "x=float16[-2], num_groups=2)", "float16[3,8,5], float32[8], float32[8]"},
       {saved + "x=float16[-2], num_groups=2, dx_is_require=false)", "[-2], float32[8], float32[8]"},
       {saved + "x=float16[3,8,5], num_groups=4)", "reject C7"}});
  expect_rulings("GroupNormSwishGrad", {{saved + "x=float16[3,8,5], beta=float32[8], num_groups=2)",
                                         "float16[3,8,5], float32[8], float32[8] beyond C5"}});
}

TEST(NormRulings, Gradients) {
  const std::string data = "dy=float16[2,3,4], x=float16[2,3,4], gamma=float16[4], ";
  const std::string saved = data + "mean=float32[2,3,1], ";
  expect_rulings("LayerNormGrad", {{saved + "variance=float32[2,3,1])", "float16[2,3,4], [4], [4]"},
                                   {saved + "variance=float32[2,3])", "reject C5"}});
  expect_rulings("LayerNormGradV3", {{saved + "rstd=float32[-2])", "float16[2,3,4], float16[4], float16[4]"},
                                     {saved + "rstd=float32[-2], output_mask=[true,false,true])",
                                      "float16[2,3,4], [-2], float16[4]"},
                                     {saved + "rstd=float32[-2], output_mask=[true])", "reject C6"}});
  expect_rulings("DeepNormGrad", {{saved + "rstd=float32[2,3,1], gx=float16[-2])",
                                   "float16[2,3,4], float16[2,3,4], float32[4], float32[4]"}});
  expect_rulings("AddLayerNormGrad",
                 {{"dy=float16[2,4], x1=float16[2,4], x2=float16[2,4], rstd=float32[2], mean=float32[2], "
                   "gamma=float16[4])",
                   "float16[2,4], float32[4], float32[4] beyond C6"}});
  expect_rulings("RmsNormGrad", {{data + "rstd=float32[2,3])", "float16[2,3,4], float32[4]"},
                                 {data + "rstd=float32[2,3,1,1])", "float16[2,3,4], float32[4]"},
                                 {data + "rstd=float32[6])", "reject C5"}});
}

TEST(NormRulings, StaticRmsQuantisation) {
  const std::string sum = "x1=float16[2,4], x2=float16[2,4], gamma=float16[4], scales1=float32";
  expect_rulings(
      "AddRmsNormQuant",
      {{sum + "[4])", "int8[2,4], int8[1], float16[2,4]"},
       {sum + "[4], zero_points2=int32[4])", "int8[2,4], int8[2,4], float16[2,4]"},
       {sum + "[4], zero_points2=int32[4]) on Ascend910B", "int8[2,4], [-2], float16[2,4] beyond L2"},
       {sum + "[1])", "int8[2,4], int8[1], float16[2,4] beyond C7"},
       {sum + "[-2], scales2=float32[-2], zero_points1=int32[-2], zero_points2=int32[-2])",
        "int8[2,4], int8[2,4], float16[2,4]"},
       {sum + "[3])", "reject C5 C7"},
       {sum + "[4], dst_type=29)", "reject C6"}});
  expect_rulings("AddRmsNormQuantV2",
                 {{sum + "[1], output_res=true)", "int8[2,4], int8[1], [-2], float16[2,4]"}});
  expect_rulings("RmsNormQuantV2",
                 {{"x=float16[0,4], gamma=float16[4], scales1=float32[1])", "int8[0,4], int8[0]"},
                  {"x=float16[-1,4], gamma=float16[4], scales1=float32[1])", "int8[-1,4], int8[-1]"},
                  {"x=float16[2,4], gamma=float16[1,4], scales1=float32[1])", "unspecified"},
                  {"x=float16[2,3], gamma=float16[3], scales1=float32[1], dst_type=29)",
                   "int4[2,3], int4[1] beyond C8"}});
  expect_rulings("RmsNormQuantV3",
                 {{"x=float16[2,3,4], gamma=float16[3,4], scales1=float32[1], output_rstd=true)",
                   "int8[2,3,4], int8[1], float32[2,1,1] beyond C7"}});
}

TEST(NormRulings, QuantisationWithOneScale) {
  const std::string row =
      "gamma=float16[1,4], beta=float16[1,4], scale=float16[1], offset=int8[1], x=float16";
  expect_rulings("RmsNormQuant", {{row + "[2,-1])", "int8[2,4]"},
                                  {row + "[2,5])", "reject C1 C5"},
                                  {row + "[2,4], dst_type=29)", "unspecified"}});
  expect_rulings("LayerNormQuant", {{row + "[2,4], quant_mode=1)", "int8[2,4], float32[2] beyond C7"},
                                    {row + "[2,4], quant_mode=2)", "reject C6"}});
}

TEST(NormRulings, LayerQuantisation) {
  const std::string sum =
      "x1=float16[2,4], x2=float16[2,4], gamma=float16[4], beta=float16[4], bias=float16[4]";
  const std::string scales = ", scales1=float16[4], scales2=float16[4]";
  expect_rulings(
      "AddLayerNormQuant",
      {{sum + ")", "int8[2,4], [-2], [-2], float32[2]"},
       {sum + scales + ", additional_output=true)",
        "int8[2,4], int8[2,4], float16[2,4], float32[2], float32[2]"},
       {sum + R"(, quant_mode="static"))", "reject C8"},
       {"x1=float16[2,4], x2=float16[2,4], gamma=float16[2,4], beta=float16[2,4])", "unspecified"}});
  expect_rulings("QuantizeAddLayerNorm",
                 {{sum + ", scales=float32[1,4], dtype=2)", "int8[2,4], float16[2,4]"},
                  {sum + ", scales=float32[4], dtype=3)", "[2,4], float16[2,4] beyond C8"},
                  {sum + ", scales=float32[2], dtype=2)", "reject C6 C7"}});
  expect_rulings("DuaQuantizeAddLayerNorm",
                 {{sum + scales + ", dtype=2)", "int8[2,4], int8[2,4], float16[2,4]"}});
}

TEST(NormRulings, DynamicRmsQuantisation) {
  const std::string sum = "x1=float16[2,4], x2=float16[2,4], gamma=float16[4]";
  expect_rulings(
      "AddRmsNormDynamicQuant",
      {{sum + ")", "int8[2,4], [-2], float16[2,4], float32[2]"},
       {sum + ", output_mask=[false,true], dst_type=29)", "[-2], int4[2,4], float16[2,4], [-2], float32[2]"},
       {sum + ", smooth_scale2=float16[4])", "int8[2,4], [-2], float16[2,4], float32[2] beyond C8"},
       {sum + ", output_mask=[true])", "reject C6"}});
  expect_rulings("AddRmsNormDynamicQuantV2",
                 {{sum + ", output_mask=[true,false,true,false])",
                   "int8[2,4], [-2], float32[2,4], [-2], float16[2,4], float32[2]"},
                  {sum + ", dst_type=35) on Ascend910B", "unspecified"}});
  expect_rulings("RmsNormDynamicQuant", {{"x=float16[4], gamma=float16[4])", "int8[4], float32[]"},
                                         {"x=float16[2,4], gamma=float16[2,4])", "reject C1"}});
  expect_rulings("MultiAddRmsNormDynamicQuant",
                 {{"x1=(float16[4], float16[-2]), x2=float16[4], gamma=float16[4])",
                   "int8[4], int8[1], float16[4], float16[4], float32[1], float32[1]"}});
}

TEST(NormRulings, SwigluQuantisation) {
  expect_rulings("SwiGluQuant",
                 {{"x=float16[3,-1], smooth_scales=float32[1])", "int8[3,-1], float32[3]"},
                  {"x=float16[3,8])", "int8[3,4], float32[3] beyond C7"},
                  {"x=float16[3,7], smooth_scales=float32[1])", "reject C1"},
                  {"x=float16[3,8], smooth_scales=float32[3,4], group_index=int32[2])", "reject C5 C7"},
                  {R"(x=float16[3,8], quant_mode="dynamic_msd"))", "unspecified"}});
  const std::string dynamic = R"(quant_mode="dynamic", x=)";
  expect_rulings("DequantSwigluQuant",
                 {{dynamic + "float16[3,4,6], activate_dim=1)", "int8[3,2,6], float32[3,2]"},
                  {dynamic + "int32[3,-1], weight_scale=float32[8])", "int8[3,4], float32[3]"},
                  {dynamic + "int32[3,8])", "reject C5"},
                  {dynamic + "float16[3,8], dst_type=34)", "hifloat8[3,4], float32[3] beyond C10"},
                  {"x=float16[3,8], quant_scale=float32[1], quant_offset=float32[1])", "int8[3,4]"}});
}

}  // namespace
}  // namespace infercheck::reference
