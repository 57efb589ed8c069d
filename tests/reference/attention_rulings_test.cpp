// Attention and its caches: what their documents settle, and what they leave open.
// An open output before the last is printed as [-2].
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference::attention_rulings {
namespace {

std::string qkv(const std::string& query, const std::string& key, const std::string& value) {
  return "query=float16" + query + ", key=float16" + key + ", value=float16" + value + ", ";
}

/// For the operators that take key and value as lists.
std::string listed(const std::string& query, const std::string& key, const std::string& value) {
  return "query=float16" + query + ", key=(float16" + key + "), value=(float16" + value + "), ";
}

TEST(AttentionRulings, FlashAttentionScore) {
  const std::string bsh = R"(head_num=4, input_layout="BSH"))";
  const std::string bnsd = R"(head_num=4, input_layout="BNSD"))";
  const std::string kept = "float32[2,4,5,8], float32[2,4,5,8], ";
  const std::string packed = qkv("[5,4,64]", "[7,2,64]", "[7,2,32]") +
                             R"(actual_seq_qlen=int64[1]{5}, actual_seq_kvlen=int64[1]{7}, head_num=4, )"
                             R"(input_layout="TND")";
  expect_rulings(
      "FlashAttentionScore",
      {{qkv("[2,5,256]", "[2,7,128]", "[2,7,64]") + bsh, kept + "[-2], float16[2,5,128]"},
       {qkv("[2,5,256]", "[2,7,128]", "[2,7,-1]") + bsh, kept + "[-2], float16[2,5,-1]"},
       {qkv("[2,5,255]", "[2,7,128]", "[2,7,64]") + bsh, "reject C1"},
       {qkv("[2,5,256]", "[2,7,192]", "[2,7,192]") + bsh, "reject C4"},
       {qkv("[2,6,5,64]", "[2,2,7,64]", "[2,2,7,64]") + bnsd, "reject C2"},
       {qkv("[2,4,5,64]", "[3,2,7,64]", "[3,2,7,64]") + bnsd, "reject C3"},
       {qkv("[2,4,5,64]", "[2,0,7,64]", "[2,0,7,64]") + bnsd, kept + "[-2], float16[2,4,5,64] beyond L1"},
       {qkv("[-2]", "[-2]", "[-2]") + bnsd,
        "float32[-1,4,-1,8], float32[-1,4,-1,8], [-2], float16[-1,4,-1,-1]"},
       {"query=float8_e5m2[2,4,5,64], key=float8_e5m2[2,4,7,64], value=float8_e5m2[2,4,7,64], out_dtype=1, " +
            bnsd,
        kept + "[-2], bfloat16[2,4,5,64] beyond L2 L6"},
       {packed + ")", "[-2], [-2], [-2], float16[5,4,32]"},
       {packed + R"(, softmax_out_layout="same_as_input"))",
        "float32[5,4,8], float32[5,4,8], [-2], float16[5,4,32]"},
       {qkv("[4,5,64]", "[4,7,64]", "[4,7,64]") + R"(head_num=4, input_layout="NTD"))", "unspecified"}});
}

TEST(AttentionRulings, FlashAttentionScoreGrad) {
  const std::string call =
      qkv("[2,5,4,128]", "[2,7,2,128]", "[2,7,2,-1]") + R"(head_num=4, input_layout="BSND", )";
  const std::string main = "float16[2,5,4,128], float16[2,7,2,128], float16[2,7,2,128]";
  const std::string dy = call + "dy=float16[2,5,4,128]";
  expect_rulings("FlashAttentionScoreGrad",
                 {{dy + ")", main + " beyond L7"},
                  {dy + ", query_rope=float16[2,5,4,64], key_rope=float16[2,7,2,64], sink=float32[4])",
                   main + ", [-2], float16[2,5,4,64], float16[2,7,2,64], float32[4] beyond L7"},
                  {dy + ", query_rope=float16[2,6,4,64], key_rope=float16[2,7,2,64])", "reject C6 L4 L7"},
                  {dy + ", sink=float32[3])", "reject C7 L5 L7"},
                  {dy + ", sink=float32[0])", "unspecified"},
                  {call + "dy=float16[2,7,4,128])", "reject C5"}});
}

TEST(AttentionRulings, PromptFlashAttention) {
  const std::string heads = qkv("[2,4,5,64]", "[2,4,7,64]", "[2,4,7,64]") + "num_heads=4, ";
  expect_rulings("PromptFlashAttention",
                 {{heads + R"(input_layout="BNSD_BSND"))", "float16[2,5,4,64]"},
                  {heads + R"(input_layout="BNSD", quant_scale2=float32[1]))", "int8[2,4,5,64]"},
                  {heads + R"(input_layout="BNSD", num_key_value_heads=2))", "reject C2"},
                  {heads + R"(input_layout="BSH"))", "reject C1"},
                  {"query=int8[2,5,64], key=int8[2,7,64], value=int8[2,7,64], num_heads=2)",
                   "float16[2,5,64] beyond L2"},
                  {qkv("[2,5,64]", "[2,0,64]", "[2,0,64]") + "num_heads=2)", "float16[2,5,64] beyond L1"},
                  {qkv("[2,5,64]", "[2,7,64]", "[2,7,32]") + "num_heads=2)", "unspecified"},
                  {qkv("[5,8,192]", "[7,8,192]", "[7,8,128]") + R"(num_heads=8, input_layout="TND"))",
                   "float16[5,8,128] beyond L3"}});
}

TEST(AttentionRulings, IncreFlashAttention) {
  const std::string pages =
      "num_heads=4, block_table=int32[2,3], actual_seq_lengths=int64[2], block_size=128)";
  const std::string lists =
      "key=(float16[1,5,64], float16[1,7,64]), value=(float16[1,5,64], float16[1,7,64]), num_heads=4)";
  expect_rulings(
      "IncreFlashAttention",
      {{listed("[2,1,256]", "[9,128,64]", "[9,128,64]") + pages, "float16[2,1,256]"},
       {listed("[2,1,256]", "[9,128,32]", "[9,128,32]") + pages, "reject C3"},
       {listed("[2,3,256]", "[2,7,64]", "[2,7,64]") + "num_heads=4)", "float16[2,3,256] beyond L5"},
       {"query=float16[-1,1,256], " + lists, "float16[2,1,256]"},
       {"query=float16[3,1,256], " + lists, "reject C3"}});
}

TEST(AttentionRulings, FusedInferAttentionScore) {
  const std::string flat =
      listed("[2,5,768]", "[2,7,384]", "[2,7,256]") + "num_heads=4, num_key_value_heads=2, ";
  const std::string pages = R"(num_heads=4, num_key_value_heads=2, input_layout="BNSD", block_size=128, )"
                            "actual_seq_lengths_kv=int64[2], block_table=int32";
  const std::string fractal = listed("[2,4,1,64]", "[9,2,4,128,16]", "[9,2,4,128,16]") + pages;
  expect_rulings("FusedInferAttentionScore",
                 {{flat + "softmax_lse_flag=true)", "float16[2,5,512], float32[2,4,5,1]"},
                  {flat + R"(input_layout="BSH_BNSD"))", "float16[2,4,5,128]"},
                  {flat + R"(input_layout="BSH_NBSD"))", "unspecified"},
                  {flat + "out_dtype=15)", "[2,5,512] beyond L4"},
                  {flat + "quant_scale2=float32[1])", "int8[2,5,512]"},
                  {fractal + "[2,3])", "float16[2,4,1,64]"},
                  {fractal + "[0])", "unspecified"},
                  {listed("[4,5,64]", "[4,7,64]", "[4,7,64]") +
                       R"(num_heads=4, input_layout="NTD", softmax_lse_flag=true))",
                   "float16[4,5,64], float32[5,4,1] beyond L3"},
                  {listed("[-2]", "[-2]", "[-2]") + R"(num_heads=4, input_layout="BSND_BNSD"))",
                   "float16[-1,4,-1,-1]"}});
}

TEST(AttentionRulings, Selection) {
  const std::string sparse = qkv("[2,3,16,512]", "[2,80,1,512]", "[2,80,1,512]") +
                             "scale_value=1.0, attention_mode=2, sparse_indices=int32";
  expect_rulings("SparseFlashAttention", {{sparse + "[2,3,1,9])", "float16[2,3,16,512]"},
                                          {sparse + "[2,3,1,9], return_softmax_lse=true)",
                                           "float16[2,3,16,512], float32[2,1,3,16], float32[2,1,3,16]"},
                                          {sparse + "[2,3,16,9])", "reject C3"},
                                          {sparse + R"([2,3,1,9], layout_kv="TND"))", "unspecified"}});
  const std::string indexer = "query=float16[-1,3,16,128], key=float16[2,80,1,128], weights=float16[2,3,16]";
  expect_rulings("LightningIndexer", {{indexer + ")", "int32[2,3,1,2048]"},
                                      {indexer + ", sparse_count=3000, return_values=true)",
                                       "int32[2,3,1,3000], [2,3,1,3000] beyond L2"},
                                      {indexer + ", sparse_count=-1)", "reject C4"}});
  const std::string blocks =
      qkv("[5,4,192]", "[2048,2,192]", "[2048,2,128]") + R"(input_layout="TND", topk_indices=int32)";
  expect_rulings("NsaSelectedAttention", {{blocks + "[5,2,16], head_num=4)",
                                           "float32[5,4,8], float32[5,4,8], float16[5,4,128] beyond L3"},
                                          {blocks + "[5,2,15], head_num=4)", "reject C3"},
                                          {blocks + "[5,2,16], head_num=2)", "unspecified"}});
}

TEST(AttentionRulings, Merging) {
  const std::string parts = "lse=(float32[6], float32[-1]), go=(float16[-2], float16[-1,64]), ";
  expect_rulings("AttentionUpdate", {{parts + "update_type=1, sp=2)", "float16[6,64], float32[6]"},
                                     {parts + "update_type=0, sp=2)", "float16[6,64]"},
                                     {parts + "update_type=2, sp=2)", "reject C1"},
                                     {parts + "update_type=0, sp=3)", "reject C2"}});
  const std::string kept =
      "prev_softmax_max=float32[2,3,5,8], prev_softmax_sum=float32[-2], cur_softmax_max=float32[-2], "
      "cur_softmax_sum=float32[-2], cur_attn_out=float16[-2], prev_attn_out=float16";
  expect_rulings("RingAttentionUpdate",
                 {{kept + "[-1,-1,192])", "float16[5,2,192], float32[2,3,5,8], float32[2,3,5,8]"},
                  {kept + "[2,5,192])", "reject C1"},
                  {kept + R"([2,5,192], input_layout="BSH"))", "unspecified"}});
}

TEST(AttentionRulings, PagedCaches) {
  const auto scatter = [](const std::string& cache, const std::string& rest) {
    return "key=float16[6,4,32], value=float16[6,4,32], key_cache=float16" + cache + ", value_cache=float16" +
           cache + ", slot_mapping=int32" + rest;
  };
  expect_rulings(
      "ScatterPaKvCache",
      {{scatter("[9,4,2,64,16]", R"([6], cache_mode="PA_NZ"))"),
        "float16[9,4,2,64,16], float16[9,4,2,64,16]"},
       {scatter("[9,64,1,32]", R"([8], compress_lens=int32[8], seq_lens=int32[2], scatter_mode="Alibi"))"),
        "float16[9,64,1,32], float16[9,64,1,32] beyond L3"},
       {scatter("[9,64,1,32]", "[6])"), "reject C2"},
       {scatter("[9,64,4,32]", "[5])"), "reject C3"}});
  const std::string gather =
      "key_cache=float16[9,16,4,64], value_cache=float16[9,16,4,32], block_tables=int32[2,5], "
      "key=float16[40,-1,-1], value=float16[40,4,32], seq_lens=int32";
  expect_rulings("GatherPaKvCache",
                 {{gather + "[3])", "float16[40,4,64], float16[40,4,32]"},
                  {gather + "[2])", "reject C2"},
                  {gather + "[2], is_seq_lens_cumsum=false)", "float16[40,4,64], float16[40,4,32]"},
                  {gather + R"([3], cache_mode="PA_NZ"))", "reject C1"}});
}

}  // namespace
}  // namespace infercheck::reference::attention_rulings
