// Mixtures of experts and their products: what the documents settle, and what they leave open.
#include <gtest/gtest.h>

#include "answers.h"

namespace infercheck::reference {
namespace {

TEST(MoeRulings, MoeGatingTopK) {
  const std::string x = "x=float16[5,16], ";
  expect_rulings("MoeGatingTopK", {{x + "k=3)", "float16[5,3], int32[5,3]"},
                                   {x + "k=3, out_flag=true)", "float16[5,3], int32[5,3], float32[5,16]"},
                                   {x + "k=5, group_count=4)", "reject C2"},
                                   {x + "k=2, group_count=3)", "reject C4"},
                                   {x + "k=0)", "float16[5,0], int32[5,0] beyond L3"},
                                   {x + "k=3, input_ids=int32[5], tid2eid=int32[9,2])", "reject C5"},
                                   {"x=float16[-2], k=3)", "float16[-1,3], int32[-1,3]"},
                                   {"x=float16[2,5,16], k=3)", "unspecified"}});
}

TEST(MoeRulings, MoeGatingTopKSoftmax) {
  expect_rulings("MoeGatingTopKSoftmax",
                 {{"x=float16[-2], finished=bool[2,5], k=3)", "float16[2,5,3], int32[2,5,3], int32[2,5,3]"},
                  {"x=float16[5,2], k=3)", "reject C2"},
                  {"x=float16[5,8], finished=bool[4], k=3)", "reject C3"}});
}

TEST(MoeRulings, MoeGatingTopKSoftmaxV2) {
  const std::string x = "x=float16[5,8], k=3, output_softmax_result_flag=true";
  expect_rulings("MoeGatingTopKSoftmaxV2", {{x + ")", "float16[5,3], int32[5,3], float32[5,8]"},
                                            {x + ", renorm=1)", "float16[5,3], int32[5,3]"}});
}

TEST(MoeRulings, MoeInitRouting) {
  const std::string x = "x=float16[3,8], row_idx=int32[3,2], expert_idx=int32[3,2], active_num=";
  expect_rulings("MoeInitRouting", {{x + "3)", "float16[6,8], int32[6], int32[6]"},
                                    {x + "2)", "unspecified"},
                                    {x + "0)", "[-2], int32[6], int32[6]"},
                                    {x + "-1)", "reject C3"}});
}

TEST(MoeRulings, MoeInitRoutingV2) {
  const std::string x = "x=float16[5,8], expert_idx=int32[5,2], ";
  expect_rulings(
      "MoeInitRoutingV2",
      {{x + "active_num=4)", "float16[4,8], int32[10]"},
       {x + "active_num=40)", "float16[10,8], int32[10]"},
       {x + "drop_pad_mode=1, expert_num=4, expert_capacity=5)", "float16[4,5,8], int32[10] beyond L3"},
       {x + "drop_pad_mode=2)", "reject C2"},
       {"x=float16[5,8], expert_idx=int32[5])", "float16[5,8], int32[5] beyond L4"},
       {"x=float16[5,-1], expert_idx=int32[-1,2])", "float16[10,-1], int32[10]"}});
}

TEST(MoeRulings, MoeInitRoutingQuantV2) {
  const std::string x = "x=float16[5,8], expert_idx=int32[5,2], ";
  expect_rulings("MoeInitRoutingQuantV2",
                 {{x + "quant_mode=0)", "reject C5"},
                  {x + "quant_mode=1, active_num=4)", "int8[4,8], int32[10], [-2], [-2], float32[4]"},
                  {x + "quant_mode=1, scale=float32[1,7])", "reject C5"}});
}

TEST(MoeRulings, MoeInitRoutingV3) {
  const std::string x = "x=float16[5,130], expert_idx=int32[5,2], expert_num=8, ";
  expect_rulings("MoeInitRoutingV3",
                 {{x + "active_num=4)", "unspecified"},
                  {x + "active_num=40)", "float16[10,130], int32[10] beyond L3"},
                  {x + "expert_tokens_num_flag=true)", "float16[10,130], int32[10], int64[8]"},
                  {x + "expert_tokens_num_flag=true, expert_tokens_num_type=2, "
                       "active_expert_range=[2,5])",
                   "float16[10,130], int32[10], int64[8,2]"},
                  {x + "active_expert_range=[5,2])", "reject C4"},
                  {x + "quant_mode=2)", "float8_e5m2[10,130], int32[10], [-2], float8_e8m0[10,6] beyond L5"},
                  {x + "quant_mode=5)", "float8_e4m3fn[10,130], int32[10], [-2], float32[10,2] beyond L5"},
                  {x + "quant_mode=9)", "float4_e2m1[10,130], int32[10] beyond L5"},
                  {x + "quant_mode=10)", "reject C2"},
                  {x + "quant_mode=0)", "reject C6"}});
}

TEST(MoeRulings, MoeInitRoutingV2Grad) {
  const std::string x = "grad_expanded_x=float16[4,8], expanded_row_idx=int32[6], top_k=";
  expect_rulings("MoeInitRoutingV2Grad", {{x + "2, active_num=4)", "float16[3,8]"},
                                          {x + "2)", "float16[3,8] beyond L3"},
                                          {x + "0)", "reject C3"},
                                          {x + "2, drop_pad_mode=1)", "reject C1"}});
}

TEST(MoeRulings, MoeFinalizeRouting) {
  const std::string x =
      "expanded_x=float16[-2], bias=float16[4,8], expanded_row_idx=int32[6], "
      "expanded_expert_idx=int32[3,2], scales=float16[-2], x1=";
  expect_rulings("MoeFinalizeRouting", {{x + "float16[-2])", "float16[3,8]"},
                                        {x + "float32[3,8])", "[3,8] beyond L2"},
                                        {x + "float16[1,8])", "reject C3"}});
}

TEST(MoeRulings, MoeFinalizeRoutingV2) {
  const std::string x = "expanded_x=float16[6,8], expanded_row_idx=int32[6]";
  expect_rulings("MoeFinalizeRoutingV2", {{x + ")", "float16[6,8]"},
                                          {x + ", k=3)", "float16[2,8]"},
                                          {x + ", scales=float32[3,2])", "float16[3,8] beyond L2"},
                                          {x + ", scales=float16[3,2], k=3)", "reject C2"},
                                          {x + ", bias=float16[4,8])", "reject C4"},
                                          {x + ", drop_pad_mode=3)", "reject C1"},
                                          {"expanded_x=float4_e2m1[6,70], expanded_row_idx=int32[6], "
                                           "expanded_x_scale=float8_e8m0[6,2,2], k=2)",
                                           "bfloat16[3,70] beyond L5"}});
}

TEST(MoeRulings, MoeFinalizeRoutingV2Grad) {
  const std::string x = "grad_y=float16[5,8], expanded_row_idx=int32[5], ";
  expect_rulings("MoeFinalizeRoutingV2Grad",
                 {{x + "active_num=3)", "float16[3,8]"},
                  {x + "active_num=-1)", "float16[5,8]"},
                  {x + "drop_pad_mode=1, expert_num=4, expert_capacity=2)", "float16[4,2,8]"},
                  {x + "drop_pad_mode=2)", "unspecified"},
                  {x + "scales=float16[5,1])", "reject C3"}});
}

TEST(MoeRulings, MoeComputeExpertTokens) {
  expect_rulings("MoeComputeExpertTokens",
                 {{"sorted_experts=int32[-2], num_experts=4)", "int32[4]"},
                  {"sorted_experts=int32[6], num_experts=2049)", "int32[2049] beyond L3"},
                  {"sorted_experts=int32[3,2], num_experts=4)", "reject C1"}});
}

TEST(MoeRulings, MoeReRouting) {
  const std::string x = "tokens=int8[6,8], expert_token_num_per_rank=int64[2,3]";
  expect_rulings("MoeReRouting", {{x + ")", "int8[6,8], [-2], int32[6], int64[3]"},
                                  {x + ", per_token_scales=float32[6,2])",
                                   "int8[6,8], float32[6,2], int32[6], int64[3] beyond L4"},
                                  {x + ", per_token_scales=float32[5])", "reject C2"}});
}

TEST(MoeRulings, MoeTokenPermute) {
  const std::string x = "tokens=float16[3,8], indices=int32[3,2], ";
  expect_rulings("MoeTokenPermute", {{x + "num_out_tokens=4)", "float16[4,8], int32[6]"},
                                     {x + "num_out_tokens=-2)", "float16[4,8], int32[6] beyond L4"},
                                     {x + "num_out_tokens=-9)", "float16[0,8], int32[6] beyond L4"},
                                     {x + "padded_mode=true)", "unspecified"},
                                     {"tokens=float16[3,4,8], indices=int32[3])", "unspecified"}});
}

TEST(MoeRulings, MoeTokenPermuteWithEp) {
  const std::string x = "tokens=float16[3,8], indices=int32[3,2], range=";
  expect_rulings("MoeTokenPermuteWithEp", {{x + "[1,5], num_out_tokens=2)", "float16[4,8], int32[6]"},
                                           {x + "[], num_out_tokens=2)", "float16[2,8], int32[6] beyond L4"},
                                           {x + "[0,0])", "[-2], int32[6] beyond L4"},
                                           {x + "[1,7])", "reject C2"}});
}

TEST(MoeRulings, MoeTokenPermuteGrad) {
  const std::string x = "permuted_output_grad=float16[4,8], sorted_indices=int32[6], num_topk=";
  expect_rulings("MoeTokenPermuteGrad",
                 {{x + "2)", "float16[3,8] beyond L4"}, {x + "-1)", "unspecified"}, {x + "4)", "reject C2"}});
}

TEST(MoeRulings, MoeTokenPermuteWithEpGrad) {
  const std::string x =
      "permuted_tokens_output_grad=float16[4,8], sorted_indices=int32[6], "
      "permuted_probs_output_grad=float16[4], num_topk=2, range=";
  expect_rulings("MoeTokenPermuteWithEpGrad",
                 {{x + "[1,5])", "float16[3,8], float16[3,2]"}, {x + "[])", "float16[3,8] beyond L4"}});
}

TEST(MoeRulings, MoeTokenUnpermute) {
  const std::string x = "permuted_tokens=float16[6,8], sorted_indices=int32[6]";
  expect_rulings("MoeTokenUnpermute", {{x + ")", "float16[6,8]"},
                                       {x + ", probs=float32[-1,2])", "float16[3,8] beyond L2"},
                                       {x + ", probs=float16[4,2])", "reject C2"}});
}

TEST(MoeRulings, MoeTokenUnpermuteWithEp) {
  const std::string x = "permuted_tokens=float16[4,8], sorted_indices=int32[6], ";
  expect_rulings("MoeTokenUnpermuteWithEp", {{x + "num_topk=2)", "float16[3,8]"},
                                             {x + "num_topk=2, range=[0,6])", "float16[3,8] beyond L4"},
                                             {x + "num_topk=3, probs=float16[3,2])", "reject C2"}});
}

TEST(MoeRulings, MoeTokenUnpermuteGrad) {
  const std::string x = "unpermuted_tokens_grad=float16[3,8], sorted_indices=int32[6], probs=float32[3,2]";
  expect_rulings("MoeTokenUnpermuteGrad",
                 {{x + ", permuted_tokens=float16[6,8])", "float16[6,8], float32[3,2] beyond L2"},
                  {x + ", permuted_tokens=float16[4,8])", "unspecified"},
                  {x + ")", "reject C3"}});
}

TEST(MoeRulings, MoeTokenUnpermuteWithEpGrad) {
  const std::string x = "unpermuted_tokens_grad=float16[3,8], sorted_indices=int32[6], topk_num=2";
  expect_rulings("MoeTokenUnpermuteWithEpGrad",
                 {{x + ")", "float16[6,8]"},
                  {x + ", range=[1,5])", "()"},
                  {x + ", range=[1,5], permuted_tokens=float16[6,8])", "float16[6,8]"}});
}

TEST(MoeRulings, GroupedMatmul) {
  const std::string floating =
      "offset=(float32[0]), antiquant_scale=(float16[0]), "
      "antiquant_offset=(float16[0]), bias=(float16[0]), scale=(uint64[0]), ";
  const std::string stacked =
      floating + "x=(float16[6,8]), weight=(float16[3,8,4]), split_item=3, group_type=0";
  const std::string int8 =
      "offset=(float32[0]), antiquant_scale=(float16[0]), "
      "antiquant_offset=(float16[0]), bias=(int32[0]), x=(int8[6,8]), "
      "weight=(int8[3,8,4]), group_list=int64[3], split_item=3, group_type=0, ";
  expect_rulings("GroupedMatmul",
                 {{stacked + ", group_list=int64[3]{2,2,5})", "float16[6,4]"},
                  {stacked + ", group_list=int64[3]{2,2,7})", "float16[6,4] beyond L3"},
                  {stacked + ", group_list=int64[2])", "float16[6,4] beyond L3"},
                  {stacked + ")", "reject C5"},
                  {stacked + ", group_list=int64[3], transpose_weight=true)", "reject C4"},
                  {stacked + ", group_list=int64[3], transpose_x=true)", "unspecified"},
                  {floating + "x=(float16[2,3,8]), weight=(float16[8,4]))", "float16[2,3,4] beyond L4"},
                  {floating + "x=(float16[3,8]), weight=(float16[8,4], float16[8,4]))", "reject C2"},
                  {floating + "x=(float16[3,8]), weight=(float16[8,4]), split_item=4)", "reject C1"},
                  {floating + "x=(float16[3,8]), weight=(float16[8,4]), group_type=1)", "unspecified"},
                  {floating + "x=(float16[-2]), weight=(float16[-2]), group_list=int64[3], split_item=2, "
                              "transpose_x=true, group_type=2)",
                   "float16[3,-1,-1]"},
                  {int8 + "scale=(bfloat16[3,4]), dtype=1)", "bfloat16[6,4]"},
                  {int8 + "scale=(uint64[3,4]), dtype=-1)", "int8[6,4]"},
                  {int8 + "scale=(bfloat16[3,4]))", "[6,4] beyond L2"}});
}

TEST(MoeRulings, GroupedMatmulAdd) {
  const std::string x = "x=float16[6,4], weight=float16[6,5], group_list=int64[2], y=";
  expect_rulings("GroupedMatmulAdd", {{x + "float32[-2])", "float32[2,4,5]"},
                                      {x + "float32[8,5])", "unspecified"},
                                      {x + "float32[3,4,5])", "reject C6"},
                                      {x + "float32[2,4,5], group_type=0)", "unspecified"}});
}

TEST(MoeRulings, Dot) {
  expect_rulings("Dot", {{"input_x=float16[5], input_y=float16[-2])", "()"},
                         {"input_x=float16[5], input_y=float32[5])", "() beyond L2"},
                         {"input_x=float16[5], input_y=float16[1])", "reject C2"},
                         {"input_x=float16[], input_y=float16[])", "reject C1"}});
}

}  // namespace
}  // namespace infercheck::reference
