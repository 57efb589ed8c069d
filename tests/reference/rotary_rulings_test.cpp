// The rotary operators: what their documents settle, and what they leave open.
// An open output before the last is printed as [-2].
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference::rotary_rulings {
namespace {

std::string tables(const std::string& shape) {
  return "cos=float16" + shape + ", sin=float16" + shape + ", ";
}

TEST(RotaryRulings, OneTensor) {
  const std::string table = tables("[1,5,1,6]");
  expect_rulings("RotaryPositionEmbedding",
                 {{table + "x=float16[2,-1,3,-1])", "float16[2,5,3,6]"},
                  {table + "x=float16[-2])", "float16[-2]"},
                  {table + "x=float16[2,1,3,6])", "reject C2"},
                  {table + "x=float16[2,5,3,6], mode=2)", "reject C3"},
                  {table + "x=float16[2,5,3,6], mode=4)", "reject C1"},
                  {table + "x=float16[2,5,3,6], rotate=float16[6,4])", "reject C4"},
                  {tables("[6]") + "x=float16[5,6])", "float16[5,6] beyond L1"}});
  expect_rulings("RotaryPositionEmbeddingGrad",
                 {{table + "dy=float16[2,5,3,6])", "float16[2,5,3,6]"},
                  {table + "dy=float16[-2], x=float16[2,5,3,6])",
                   "float16[2,5,3,6], float16[1,5,1,6], float16[1,5,1,6]"},
                  {table + "dy=float16[2,5,3,6], x=float16[2,5,4,6])", "reject C4"}});
  expect_rulings("InterleaveRope",
                 {{tables("[2,1,1,64]") + "x=float16[2,3,5,64])", "float16[2,3,5,64]"},
                  {tables("[2,3,5,64]") + "x=float16[2,3,5,64])", "float16[2,3,5,64] beyond L1"},
                  {tables("[2,1,4,64]") + "x=float16[2,3,5,64])", "reject C2"}});
}

TEST(RotaryRulings, Slice) {
  const std::string call = tables("[2,1,1,4]") + "x=float16[2,5,3,16], rotary_mode=1, partial_slice=";
  expect_rulings("InplacePartialRotaryMul", {{call + "[12,16])", "float16[2,5,3,16]"},
                                             {call + "[0,0])", "float16[2,5,3,16] beyond L1"},
                                             {call + "[14,18])", "reject C4"},
                                             {call + "[4,0])", "reject C4"},
                                             {call + "[0,6])", "reject C2 L1"},
                                             {call + "[])", "unspecified"}});
}

TEST(RotaryRulings, QueryAndKey) {
  const std::string gradients =
      tables("[1,5,1,8]") + "grad_query_embed=float16[2,5,6,8], grad_key_embed=float16[2,5,3,8]";
  const std::string both = "float16[2,5,6,8], float16[2,5,3,8]";
  expect_rulings(
      "ApplyRotaryPosEmbGrad",
      {{gradients + ")", both},
       {gradients + ", query=float16[-2], key=float16[-2])", both + ", float16[1,5,1,8], float16[1,5,1,8]"},
       {gradients + R"(, rotary_mode="interleave"))", both + " beyond L1"},
       {gradients + ", query=float16[2,5,6,8])", "reject C5"},
       {gradients + ", layout=4)", "reject C2"}});
  const std::string rows =
      "queryIn=float16[-1,-1], keyIn=float16[5,128], cosSinCache=float16[40,64], numQHeads=4, "
      "numKHeads=2, headSize=64, positions=int64";
  expect_rulings("RopeWithSinCosCache",
                 {{rows + "[5])", "float16[5,256], float16[5,128]"},
                  {rows + "[3,5], mropeSection=[8,12,12])", "float16[5,256], float16[5,128]"},
                  {rows + "[3,5], mropeSection=[16,24,24])", "reject C4"},
                  {rows + "[6])", "reject C2"},
                  {rows + "[3,5])", "unspecified"},
                  {rows + "[5], kStride=512)", "unspecified"}});
}

TEST(RotaryRulings, SplitAndStore) {
  const std::string caches = "k_cache=int8[2,40,3,64], v_cache=int8[2,40,3,64], ";
  const std::string stored = "int8[2,40,3,64], int8[2,40,3,64]";
  const std::string quantise =
      caches + tables("[2,5,1,64]") +
      "qkv=float16[2,5,768], quant_scale=float32[64], quant_offset=int32[64], indice=int32[2]";
  expect_rulings("RopeQuantKvcache",
                 {{quantise + ", size_splits=[384,192,192])", "float16[2,5,6,64], [-2], [-2], " + stored},
                  {quantise + ", size_splits=[512,128,128])", "reject C3"},
                  {quantise + ")", "unspecified"}});
  const std::string dequantise =
      caches + tables("[2,64]") +
      "indices=int32[2], scale_k=float32[192], scale_v=float32[3,64], size_splits=[384,192,192], ";
  expect_rulings("DequantRopeQuantKvcache",
                 {{dequantise + "x=int32[-1,768], weight_scale=float32[768], kv_output=true)",
                   "float16[2,6,64], float16[2,3,64], float16[2,3,64], " + stored},
                  {dequantise + "x=bfloat16[2,768])", "[2,6,64], [-2], [-2], " + stored + " beyond L1"},
                  {dequantise + "x=float16[768])", "reject C1"}});
}

TEST(RotaryRulings, NormaliseAndStore) {
  const std::string call = tables("[2,1,5,64]") + "kv=float16[2,1,5,576], is_output_kv=true, gamma=float16";
  const std::string pages =
      R"(, index=int64[10], k_cache=float16[9,16,1,64], ckv_cache=float16[9,16,1,512], cache_mode="PA"))";
  expect_rulings("KvRmsNormRopeCache",
                 {{call + "[-1]" + pages,
                   "float16[9,16,1,64], float16[9,16,1,512], float16[2,1,5,64], float16[2,1,5,512]"},
                  {call + "[600]" + pages, "reject C1"},
                  {call + "[512], v=float16[2,1,5,512]" + pages, "unspecified"},
                  {call + "[512], index=int64[2,5], k_cache=float16[2,1,9,64], ckv_cache=float16[2,1,9,512])",
                   "float16[2,1,9,64], float16[2,1,9,512]"}});
}

}  // namespace
}  // namespace infercheck::reference::rotary_rulings
