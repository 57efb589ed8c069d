// Attention for inference over any number of tokens, which may also rearrange its result.
#include "reference/models/attention_inference.h"

namespace infercheck::reference::heads::inference {
namespace {

/// The layouts that put the heads first in the result serve only to decode with latent attention.
bool is_latent(std::string_view name) { return name.ends_with("_NBSD") || name == "TND_NTD"; }

void limit_fused_sizes(Call& call, std::string_view name, const Operands& operands) {
  const auto& [query, key, value, stored] = operands;
  const Layouts layouts(name);
  const Operand& query_rope = call.input("query_rope");
  const Operand& key_rope = call.input("key_rope");
  const Condition same = query.size == value.size;
  const Condition prefill = both(query.size == 192, value.size == 128);
  if (query_rope.present() && key_rope.present() && !stored.empty()) {
    const Condition decode = both(both(query.size == 512, key.count == 1),
                                  is_latent(name) || (layouts.in == layouts.out && name != "NTD"));
    call.require("L5", same, either(decode, both(query.size == 128, !is_latent(name))),
                 shaped(query_rope, spell(query.with_size(64), layouts.in)),
                 shaped(key_rope, spell(key.with_size(64), stored)),
                 all_plain(call, {"query_rope", "key_rope"}, call.input("query").dtype()),
                 !call.input("quant_scale2").present());
    return;
  }
  call.require("L5", !query_rope.present() && !key_rope.present() && !is_latent(name));
  if (is_packed(name) || name.ends_with("_BNSD")) {
    call.require("L5", either(prefill, both(same, is_among(query.size, {64, 128}))));
  } else {
    call.require("L5", either(prefill, same));
  }
}

void limit_fused_options(Call& call, std::string_view layout, const Operands& operands) {
  const Operand& query_lengths = call.input("actual_seq_lengths");
  const Operand& key_lengths = call.input("actual_seq_lengths_kv");
  if (call.input("block_table").present()) {
    limit_page_lengths(call, key_lengths);
    call.require("L3", is_packed(layout) ? both(adds_up_to(query_lengths, operands.query.tokens),
                                                shaped(query_lengths, key_lengths))
                                         : !query_lengths.present());
  } else {
    call.require("L3", usual_lengths(layout, query_lengths, operands.query, key_lengths, operands.key),
                 call.integer("block_size") == 0);
  }
  call.require("L4",
               all_absent(call, {"dequant_scale1", "dequant_scale2", "antiquant_scale", "antiquant_offset",
                                 "query_padding_size", "kv_padding_size", "key_antiquant_scale",
                                 "key_antiquant_offset", "value_antiquant_scale", "value_antiquant_offset",
                                 "key_shared_prefix", "value_shared_prefix", "actual_shared_prefix_len",
                                 "key_rope_antiquant_scale", "dequant_scale_query", "learnable_sink",
                                 "q_start_idx", "kv_start_idx"}),
               all_set(call, {{"pre_tokens", INT32_MAX},
                              {"next_tokens", INT32_MAX},
                              {"sparse_mode", 0},
                              {"antiquant_mode", 0},
                              {"key_antiquant_mode", 0},
                              {"value_antiquant_mode", 0},
                              {"query_quant_mode", 0},
                              {"pse_type", 0},
                              {"out_dtype", 0}}));
}

/// The documents do not say what decides among the dtypes for quantised queries, or for 8-bit float results.
std::optional<DType> fused_dtype(const Call& call) {
  constexpr DTypeSet kFloat8s{DType::float8_e5m2, DType::float8_e4m3fn, DType::hifloat8};
  if (!kHalves.contains(call.input("query").dtype()) || call.integer("out_dtype") != 0 ||
      kFloat8s.contains(call.preset("attention_out"))) {
    return std::nullopt;
  }
  return result_dtype(call);
}

void fused(Call& call) {
  const std::string_view name = call.text("input_layout");
  if (!is_one_of(name, {"BSH", "BSND", "BNSD", "TND", "NTD", "BNSD_BSND", "BSND_BNSD", "BSH_BNSD",
                        "BNSD_NBSD", "BSND_NBSD", "BSH_NBSD", "NTD_TND", "TND_NTD"}) ||
      call.input("key").dtype() == DType::int32) {
    return call.unspecified();
  }
  const Layouts layouts(name);
  const Operands operands = call.input("block_table").present() ? require_pages(call, layouts.in, 5)
                                                                : require_sequences(call, layouts.in);
  if (is_latent(name)) require_one_size(call, operands);
  limit_operands(call, operands);
  limit_fused_sizes(call, name, operands);
  limit_fused_options(call, layouts.in, operands);
  // Heads of no size have a path of their own, whose shape is not stated.
  if (either(operands.query.size == 0, operands.value.size == 0)) return call.unspecified();
  const Heads& query = operands.query;
  call.output("attention_out", spell(query.with_size(operands.value.size), layouts.out), fused_dtype(call));
  if (call.integer("softmax_lse_flag") == 0) return;
  // The shape is stated only for a query that is not empty.
  excuse_empty(call, call.input("query"));
  call.output("softmax_lse", spell(query.with_size(1), is_packed(name) ? "TND" : "BNSD"), DType::float32);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README, Ascend IR page and aclnn V4 and V5 pages of
/// FusedInferAttentionScore; torch.nn.functional.scaled_dot_product_attention.
const Family kFused{
    .operators = {"FusedInferAttentionScore(query, key: dynamic, value: dynamic, pse_shift: optional, "
                  "atten_mask: optional, actual_seq_lengths: optional const, "
                  "actual_seq_lengths_kv: optional const, dequant_scale1: optional, "
                  "quant_scale1: optional, dequant_scale2: optional, quant_scale2: optional, "
                  "quant_offset2: optional, antiquant_scale: optional, antiquant_offset: optional, "
                  "block_table: optional, query_padding_size: optional const, "
                  "kv_padding_size: optional const, key_antiquant_scale: optional, "
                  "key_antiquant_offset: optional, value_antiquant_scale: optional, "
                  "value_antiquant_offset: optional, key_shared_prefix: optional, "
                  "value_shared_prefix: optional, actual_shared_prefix_len: optional const, "
                  "query_rope: optional, key_rope: optional, key_rope_antiquant_scale: optional, "
                  "dequant_scale_query: optional, learnable_sink: optional, q_start_idx: optional const, "
                  "kv_start_idx: optional const, num_heads: int, scale: float = 1.0, "
                  "pre_tokens: int = 2147483647, next_tokens: int = 2147483647, "
                  R"(input_layout: string = "BSH", num_key_value_heads: int = 0, sparse_mode: int = 0, )"
                  "inner_precise: int = 1, block_size: int = 0, antiquant_mode: int = 0, "
                  "softmax_lse_flag: bool = false, key_antiquant_mode: int = 0, "
                  "value_antiquant_mode: int = 0, query_quant_mode: int = 0, pse_type: int = 0, "
                  "out_dtype: int = 0) -> attention_out, softmax_lse"},
    .constraints = {kLayout, kCounts, kPaired, kSizes, kPlain, kPages, kBare,
                    device("L5",
                           "The Ds of query, value and any rope are a combination listed for the layout")},
    .rule = fused,
    .examples =
        {
            "(query=float16[2,48,256], key=(float16[2,80,128]), value=(float16[2,80,128]), num_heads=4, "
            "num_key_value_heads=2, softmax_lse_flag=true)",
            "(query=bfloat16[2,48,6,192], key=(bfloat16[2,80,3,192]), value=(bfloat16[2,80,3,128]), "
            R"(num_heads=6, num_key_value_heads=3, input_layout="BSND"))",
            "(query=float16[2,4,48,64], key=(float16[1,4,32,64], float16[1,4,80,64]), "
            "value=(float16[1,4,32,64], float16[1,4,80,64]), quant_scale2=float32[1], num_heads=4, "
            R"(input_layout="BNSD_BSND"))",
            "(query=float16[2,48,768], key=(float16[2,80,768]), value=(float16[2,80,512]), num_heads=4, "
            R"(input_layout="BSH_BNSD", softmax_lse_flag=true))",
            "(query=bfloat16[48,4,192], key=(bfloat16[80,2,192]), value=(bfloat16[80,2,128]), "
            "actual_seq_lengths=int64[2]{16,48}, actual_seq_lengths_kv=int64[2]{32,80}, num_heads=4, "
            R"(num_key_value_heads=2, input_layout="TND", softmax_lse_flag=true))",
            "(query=bfloat16[4,48,128], key=(bfloat16[2,80,128]), value=(bfloat16[2,80,128]), "
            "actual_seq_lengths=int64[2]{16,48}, actual_seq_lengths_kv=int64[2]{32,80}, num_heads=4, "
            R"(num_key_value_heads=2, input_layout="NTD_TND", softmax_lse_flag=true))",
            "(query=float16[3,4,1,64], key=(float16[9,2,4,128,16]), value=(float16[9,2,4,128,16]), "
            "actual_seq_lengths_kv=int64[3]{100,200,300}, block_table=int32[3,5], num_heads=4, "
            R"(num_key_value_heads=2, block_size=128, input_layout="BNSD"))",
            "(query=bfloat16[3,2,16,512], key=(bfloat16[9,128,512]), value=(bfloat16[9,128,512]), "
            "actual_seq_lengths_kv=int64[3]{100,200,300}, block_table=int32[3,5], "
            "query_rope=bfloat16[3,2,16,64], key_rope=bfloat16[9,128,64], num_heads=16, "
            R"(num_key_value_heads=1, block_size=128, input_layout="BSND_NBSD"))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::inference
