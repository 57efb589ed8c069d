// Attention for inference: over a prompt, and for one more token.
#include "reference/models/attention_inference.h"

namespace infercheck::reference::heads::inference {
namespace {

void prompt(Call& call) {
  const std::string_view name = call.text("input_layout");
  if (!is_one_of(name, {"BSH", "BSND", "BNSD", "BNSD_BSND", "TND"})) return call.unspecified();
  const Layouts layouts(name);
  const Operands operands = require_sequences(call, layouts.in);
  const auto& [query, key, value, stored] = operands;
  // Only TND is said to take a D of value's own.
  if (name != "TND") require_one_size(call, operands);
  // Heads of no size have a path of their own, whose shape is not stated.
  if (either(query.size == 0, value.size == 0)) return call.unspecified();
  limit_operands(call, operands);
  call.require("L3", name != "TND", all_absent(call, {"actual_seq_lengths", "actual_seq_lengths_kv"}));
  call.require("L4", all_absent(call, {"deq_scale1", "deq_scale2"}), call.integer("pre_tokens") >= 0,
               call.integer("next_tokens") >= 0, call.integer("sparse_mode") == 0);
  call.output("attention_out", spell(query.with_size(value.size), layouts.out), result_dtype(call));
}

void incremental(Call& call) {
  const std::string_view layout = call.text("input_layout");
  // An int32 holds eight values, and the documents let any of three dims shrink for it.
  if (!is_one_of(layout, {"BSH", "BSND", "BNSD"}) || call.input("key").dtype() == DType::int32) {
    return call.unspecified();
  }
  const bool paged = call.input("block_table").present();
  const Operands operands = paged ? require_pages(call, layout, 4) : require_sequences(call, layout);
  require_one_size(call, operands);
  limit_operands(call, operands);
  const Operand& lengths = call.input("actual_seq_lengths");
  if (paged) limit_page_lengths(call, lengths);
  call.require("L3", paged || (!lengths.present() && call.integer("block_size") == 0));
  call.require("L4", all_absent(call, {"dequant_scale1", "dequant_scale2", "antiquant_scale",
                                       "antiquant_offset", "kv_padding_size"}));
  call.require("L5", operands.query.tokens == 1);
  call.output("attention_out", call.input("query"), result_dtype(call));
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README and aclnn V3 page of PromptFlashAttention;
/// torch.nn.functional.scaled_dot_product_attention.
const Family kPrompt{
    .operators = {"PromptFlashAttention(query: {float16 bfloat16 int8}, key: {float16 bfloat16 int8}, "
                  "value: {float16 bfloat16 int8}, pse_shift: optional, atten_mask: optional, "
                  "actual_seq_lengths: optional const, actual_seq_lengths_kv: optional const, "
                  "deq_scale1: optional, quant_scale1: optional, deq_scale2: optional, "
                  "quant_scale2: optional, quant_offset2: optional, num_heads: int, "
                  "scale_value: float = 1.0, pre_tokens: int = 214748647, next_tokens: int = 0, "
                  R"(input_layout: string = "BSH", num_key_value_heads: int = 0, sparse_mode: int = 0, )"
                  "inner_precise: int = 1) -> attention_out"},
    .constraints = {kLayout, kCounts, kPaired, kSizes, kPlain,
                    device("L3", "The layout is not TND, which REG_OP omits, and no lengths are given"),
                    kBare},
    .rule = prompt,
    .examples =
        {
            "(query=float16[2,48,256], key=float16[2,80,256], value=float16[2,80,256], num_heads=4)",
            "(query=bfloat16[2,48,6,64], key=bfloat16[2,80,3,64], value=bfloat16[2,80,3,64], num_heads=6, "
            R"(num_key_value_heads=3, input_layout="BSND"))",
            "(query=float16[2,4,48,64], key=float16[2,4,80,64], value=float16[2,4,80,64], "
            R"(quant_scale2=float32[1], num_heads=4, input_layout="BNSD"))",
            "(query=float16[3,4,48,128], key=float16[3,2,80,128], value=float16[3,2,80,128], num_heads=4, "
            R"(num_key_value_heads=2, input_layout="BNSD_BSND"))",
        },
};

/// Source: the same documents of IncreFlashAttention, with the aclnn V4 page.
const Family kIncremental{
    .operators = {"IncreFlashAttention(query: {float16 bfloat16 int8}, "
                  "key: dynamic {float16 bfloat16 int8}, value: dynamic {float16 bfloat16 int8}, "
                  "pse_shift: optional, atten_mask: optional, actual_seq_lengths: optional const, "
                  "dequant_scale1: optional, quant_scale1: optional, dequant_scale2: optional, "
                  "quant_scale2: optional, quant_offset2: optional, antiquant_scale: optional, "
                  "antiquant_offset: optional, block_table: optional, kv_padding_size: optional, "
                  R"(num_heads: int, scale_value: float = 1.0, input_layout: string = "BSH", )"
                  "num_key_value_heads: int = 1, block_size: int = 0, "
                  "inner_precise: int = 1) -> attention_out"},
    .constraints = {kLayout, kCounts, kPaired, kSizes, kPlain, kPages, kBare, device("L5", "query's S is 1")},
    .rule = incremental,
    .examples =
        {
            "(query=float16[2,1,256], key=(float16[2,80,64]), value=(float16[2,80,64]), num_heads=4)",
            "(query=bfloat16[2,1,6,64], key=(bfloat16[2,80,3,64]), value=(bfloat16[2,80,3,64]), "
            R"(num_heads=6, num_key_value_heads=3, input_layout="BSND"))",
            "(query=float16[2,4,1,64], key=(float16[1,4,48,64], float16[1,4,80,64]), "
            "value=(float16[1,4,48,64], float16[1,4,80,64]), quant_scale2=float32[1], num_heads=4, "
            R"(num_key_value_heads=0, input_layout="BNSD"))",
            "(query=float16[3,4,1,64], key=(float16[9,2,128,64]), value=(float16[9,2,128,64]), "
            "actual_seq_lengths=int64[3]{100,200,300}, block_table=int32[3,5], num_heads=4, "
            R"(num_key_value_heads=2, block_size=128, input_layout="BNSD"))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::inference
