// The answers that each operator's specification gives.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(Rulings, DynamicQuantV2) {
  expect_rulings("DynamicQuantV2",
                 {
                     {R"(x=fp16[-2], quant_mode="perchannel"))", "int8[-2], float32[-2], float32[-2]"},
                     {R"(x=fp16[-2], quant_mode="pertensor"))", "int8[-2], float32[1], float32[1]"},
                     {"x=fp16[-2])", "int8[-2], float32[-2], float32[-2]"},
                     {R"(x=fp16[8], quant_mode="perchannel"))", "reject C3"},
                     {R"(x=fp16[], quant_mode="perchannel"))", "reject C3"},
                     {R"(x=fp16[], quant_mode="pertensor"))", "int8[], float32[1], float32[1] beyond C6"},
                     {"x=fp16[])", "reject C3"},
                     {R"(x=fp16[2,8], quant_mode="foo"))", "reject C1"},
                     {"x=fp16[2,8], smooth_scales=fp16[5])", "reject C4"},
                     {"x=fp16[2,8], dst_type=4294967298)", "reject C2"},
                     {"x=fp16[2,8], dst_type=3)", "reject C2"},
                     {"x=fp16[2,-1], smooth_scales=fp16[8])", "int8[2,8], float32[2], float32[2]"},
                     {R"(x=fp16[-1,8], smooth_scales=fp16[3], quant_mode="perchannel"))",
                      "int8[3,8], float32[8], float32[8]"},
                     {"x=fp16[2,0])", "int8[2,0], float32[2], float32[2]"},
                     {"x=fp16[2,8], group_index=int32[1])", "int8[2,8], float32[2], float32[2] beyond C7"},
                     {"x=fp16[2,8], smooth_scales=fp16[3,8], group_index=int32[3])",
                      "int8[2,8], float32[2], float32[2] beyond C8"},
                     {"x=fp16[2,8], smooth_scales=fp16[2,8], group_index=int32[1])", "reject C5"},
                     {"x=fp16[2,7], dst_type=29)", "int4[2,7], float32[2], float32[2] beyond C9"},
                 });
}

TEST(Rulings, MhcPost) {
  expect_rulings(
      "MhcPost",
      {
          {"x=fp16[2,4,8], h_out=fp16[2,8], h_post=fp32[2,4])", "float16[2,4,8]"},
          {"x=fp16[2,4,8], h_out=fp16[3,8], h_post=fp32[2,4])", "reject C3"},
          {"x=fp16[2,4,8], h_out=fp16[1,8], h_post=fp32[2,4])", "reject C3"},
          {"x=fp16[2,4,8], h_res=fp32[2,4,3], h_out=fp16[2,8], h_post=fp32[2,4])", "reject C2"},
          {"x=fp16[-1], h_out=fp16[-2], h_post=fp32[-2])", "reject C1"},
          {"x=fp16[-1,4,8], h_out=fp16[2,8], h_post=fp32[-1,4])", "float16[2,4,8]"},
          {"x=fp16[-2], h_out=fp16[2,8], h_post=fp32[2,4])", "float16[2,4,8]"},
          {"x=fp16[-2], h_res=fp32[2,-1,4], h_out=fp16[-2], h_post=fp32[-2])", "float16[2,4,-1]"},
          {"x=fp16[-2], h_out=fp16[-2], h_post=fp32[-2])", "float16[-2]"},
          {"x=fp16[4,8], h_out=bf16[8], h_post=fp32[4])", "float16[4,8] beyond C4 C5"},
          {"x=fp16[2,4,8], h_out=fp16[2,8], h_post=fp32[2,4]) on Ascend910B", "float16[2,4,8] beyond C6"},
          {"x=fp16[2,4,8], h_out=fp16[2,8], h_post=fp32[2,4]) on Ascend950", "float16[2,4,8]"},
      });
}

std::string rotary(const std::string& query, const std::string& cos, const std::string& rest = "") {
  return "query=fp16" + query + ", key=fp16" + query + ", cos=fp16" + cos + ", sin=fp16" + cos + rest + ")";
}

TEST(Rulings, ApplyRotaryPosEmb) {
  expect_rulings(
      "ApplyRotaryPosEmb",
      {
          {rotary("[1,1,1,-1]", "[1,1,1,64]"), "float16[1,1,1,-1], float16[1,1,1,-1]"},
          {rotary("[1,4,2,8]", "[3,4,1,8]"), "reject C3"},
          {rotary("[4,2,8]", "[1,4,1,16]", ", layout=4"), "reject C3"},
          {rotary("[2,8,2,8]", "[2,4,1,8]"), "reject C3 C6"},
          {"query=fp16[1,4,2,8], key=fp16[1,4,2,8], cos=fp16[1,4,1,8], sin=fp16[7])", "reject C4 C6"},
          {rotary("[1,4,2,8]", "[1,4,1,8]", ", layout=9"), "reject C1"},
          {rotary("[1,4,2,8]", "[1,4,1,8]", ", rotary_mode=\"foo\""), "reject C1"},
          {rotary("[2,8]", "[1,8]"), "reject C2"},
          {rotary("[1,4,2,8]", "[1,4,1,3]"), "reject C5"},
          {rotary("[1,4,2,8]", "[1,4,1,1]"), "reject C5"},
          {rotary("[1,4,2,8]", "[1,4,1,6]", ", rotary_mode=\"quarter\""), "reject C5"},
          {rotary("[1,4,2,8]", "[-1,4,1,8]"), "float16[1,4,2,8], float16[1,4,2,8]"},
          {rotary("[-2]", "[2,4,1,8]"), "float16[2,4,-1,-1], float16[2,4,-1,-1]"},
          {rotary("[-2]", "[-2]", ", layout=4"), "float16[-1,-1,-1], float16[-1,-1,-1]"},
          {rotary("[1,4,2,9]", "[8]"), "float16[1,4,2,9], float16[1,4,2,9] beyond C6 C8a"},
          {rotary("[1,4,2,8]", "[1,4,1,0]"), "float16[1,4,2,8], float16[1,4,2,8] beyond C7"},
          {rotary("[1,4,2,8]", "[1,4,1,8]") + " on Ascend910B",
           "float16[1,4,2,8], float16[1,4,2,8] beyond C8b"},
      });
}

TEST(Rulings, AdaptiveMaxPool3d) {
  expect_rulings(
      "AdaptiveMaxPool3d",
      {
          {"x=fp32[1,2,2,2], output_size=[4294967297,1,1])",
           "float32[1,4294967297,1,1], int32[1,4294967297,1,1] beyond C5"},
          {"x=fp32[1,1,1,2147483648], output_size=[], indices_dtype=9)",
           "float32[1,1,1,2147483648], int64[1,1,1,2147483648] beyond C5"},
          {"x=fp32[1,2,2,2], output_size=[0])", "float32[1,0,0,0], int32[1,0,0,0] beyond C5"},
          {"x=fp32[1,4294967296,4294967296,4294967296], output_size=[1])",
           "float32[1,1,1,1], int32[1,1,1,1] beyond C6"},
          {"x=fp32[1,2,2,2], output_size=[1]) on Ascend910B", "float32[1,1,1,1], int32[1,1,1,1] beyond C7"},
          {"x=fp32[1,2,2,2], output_size=[-1])", "reject C2 C5"},
          {"x=fp32[1,2,2,2], output_size=[-5])", "reject C2 C5"},
          {"x=fp32[1,2,2,2], output_size=[1], indices_dtype=0)", "reject C4"},
          {"x=fp32[-1], output_size=[1])", "reject C1"},
          {"x=fp32[-2], output_size=[2,2])", "reject C2"},
          {"x=fp32[-2], output_size=[2])", "float32[-2], int32[-2]"},
          {"x=fp32[1,0,2,2], output_size=[1])", "reject C3"},
          {"x=fp32[-1,3,8,8,8], output_size=[2])", "float32[-1,3,2,2,2], int32[-1,3,2,2,2]"},
          {"x=fp32[3,-1,8,8], output_size=[])", "float32[3,-1,8,8], int32[3,-1,8,8]"},
      });
}

std::string pair_on(const std::string& axis, const std::string& a, const std::string& b) {
  return "concat_dim=int64[]" + axis + ", x=(fp16" + a + ", fp16" + b + "), N=2)";
}

TEST(Rulings, Concat) {
  for (const char* op : {"Concat", "ConcatV2"}) {
    expect_rulings(op, {
                           {pair_on("{0}", "[-1,3]", "[4,3]"), "float16[-1,3]"},
                           {pair_on("{0}", "[-1]", "[-1]"), "float16[-1]"},
                           {pair_on("{0}", "[-2]", "[-2]"), "float16[-2]"},
                           {pair_on("{24}", "[-2]", "[-2]"), "float16[-2]"},
                           {pair_on("{25}", "[-2]", "[-2]"), "reject C2"},
                           {pair_on("{0}", "[-2]", "[5]"), "float16[-1]"},
                           {pair_on("{0}", "[2,-1]", "[2,3]"), "float16[4,3]"},
                           {pair_on("{0}", "[-2]", "[2,3]"), "float16[-1,3]"},
                           {pair_on("", "[2,3]", "[2,3]"), "float16[-1,-1]"},
                           {pair_on("", "[2,3]", "[5,3]"), "float16[7,3]"},
                           {pair_on("", "[2,3]", "[5,4]"), "reject C3"},
                           {pair_on("{0}", "[4611686018427387904]", "[4611686018427387904]"), "reject C3"},
                           {pair_on("{0}", "[9223372036854775807]", "[-1]"), "float16[-1]"},
                           {pair_on("{0}", "[0,3]", "[2,3]"), "float16[2,3]"},
                           {pair_on("{0}", "[0]", "[2,3]"), "reject C2"},
                           {pair_on("{2}", "[2,3]", "[2,3]"), "reject C2"},
                           {pair_on("{0}", "[]", "[2]"), "float16[3] beyond C5"},
                           {pair_on("{0}", "[1..4,3]", "[2,-1]"), "float16[3..6,3]"},
                           {"concat_dim=int64[]{5}, x=(fp16[2,3]))", "reject C2 C6"},
                           {"concat_dim=int64[]{0}, x=(fp16[]))", "float16[1] beyond C5 C6"},
                           {"concat_dim=int16[]{0}, x=(fp16[2], fp16[2]), N=2)", "reject C1"},
                           {"concat_dim=int64[2]{0,0}, x=(fp16[2], fp16[2]), N=2)", "reject C1"},
                           {"concat_dim=int64[]{0}, x=(fp16[2], fp32[2]), N=2)", "reject C4"},
                       });
  }
  expect_rulings("ConcatD", {{"x=(fp16[2], fp16[3]), concat_dim=0, N=3)", "float16[5] beyond C6"}});
}

TEST(Rulings, Add) {
  expect_rulings("Add", {
                            {"x1=fp16[2,1], x2=fp32[3])", "[2,3] beyond C2"},
                            {"x1=fp16[-1,-1,-1], x2=fp16[0,1,3])", "float16[0,-1,3] beyond C3"},
                            {"x1=fp16[-2], x2=fp16[3])", "float16[-2]"},
                            {"x1=fp16[-1,2], x2=fp16[3])", "reject C1"},
                            {"x1=fp16[2..5], x2=fp16[4..9])", "float16[4..5]"},
                        });
}

}  // namespace
}  // namespace infercheck::reference
