// Attention for training, which keeps the softmax's statistics, and its gradient.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::training {
namespace {

constexpr DTypeSet kFloat8s{DType::float8_e5m2, DType::float8_e4m3fn};

struct Operands {
  std::string_view layout;
  Heads query, key, value;

  /// Some pages give the result query's shape, but the formula and the gradient's page give it value's D.
  Dims result() const { return spell(query.with_size(value.size), layout); }
  Dims statistics() const {
    return is_packed(layout) ? Dims{query.tokens, query.count, kStatisticCopies}
                             : Dims{query.batch, query.count, query.tokens, kStatisticCopies};
  }
};

/// No attribute counts key's heads, so an H of key is measured in query's D.
Dim key_heads(Call& call, std::string_view layout, Dim size) {
  if (!layout.contains('H')) return 1;
  const Operand& key = call.input("key");
  insist(call, "C1", key.rank() == 3);
  if (either(size == 0, key[2] == 0)) call.unspecified();
  insist(call, "C3", key[2].multiple_of(size));
  return key[2] / size;
}

std::optional<Operands> require_operands(Call& call) {
  const std::string_view layout = call.text("input_layout");
  const std::int64_t count = call.integer("head_num");
  const DType dtype = call.input("query").dtype();
  if (!is_one_of(layout, {"BSH", "SBH", "BSND", "BNSD", "TND"}) || count == 0 ||
      !(kFloats.contains(dtype) || kFloat8s.contains(dtype))) {
    call.unspecified();
    return std::nullopt;
  }
  insist(call, "C2", count > 0);
  const Heads query = read(call, "C1", call.input("query"), layout, count);
  insist(call, "C2", query.count == count);
  const Heads key = read(call, "C1", call.input("key"), layout, key_heads(call, layout, query.size));
  const Heads value = read(call, "C1", call.input("value"), layout, key.count);
  call.require("C3", attend(query, key, value), key.batch == query.batch);
  call.require("C4", either(key.count == 0, query.count.multiple_of(key.count)));
  return Operands{layout, query, key, value};
}

void limit_operands(Call& call, const Operands& operands) {
  const auto& [layout, query, key, value] = operands;
  const DType dtype = call.input("query").dtype();
  call.require("L1", query.filled(), key.filled(), value.filled(), query.batch <= 2 * kMebi,
               query.count <= 256, query.tokens <= kMebi, key.tokens <= kMebi, query.size <= 768,
               value.size <= query.size);
  call.require("L2", kFloats.contains(dtype),
               all_plain(call, {"query", "key", "value", "query_rope", "key_rope"}, dtype));
  call.require(
      "L3", usual_lengths(layout, call.input("actual_seq_qlen"), query, call.input("actual_seq_kvlen"), key));
  const Operand& query_rope = call.input("query_rope");
  const Operand& key_rope = call.input("key_rope");
  call.require("L4", query_rope.present() == key_rope.present());
  if (query_rope.present() && key_rope.present()) {
    call.require("L4", query.size == 128, value.size == 128,
                 shaped(query_rope, spell(query.with_size(64), layout)),
                 shaped(key_rope, spell(key.with_size(64), layout)));
  }
  const Operand& sink = call.input("sink");
  call.require("L5", absent_or_shaped(sink, {query.count}), !sink.present() || kHalves.contains(dtype),
               all_plain(call, {"sink"}, DType::float32));
  call.require("L6",
               all_absent(call, {"drop_mask", "padding_mask", "atten_mask", "prefix", "q_start_idx",
                                 "kv_start_idx", "d_scale_q", "d_scale_k", "d_scale_v", "p_scale"}),
               call.real("keep_prob") == 1.0,
               all_set(call, {{"pre_tockens", INT32_MAX},
                              {"next_tockens", INT32_MAX},
                              {"inner_precise", 0},
                              {"sparse_mode", 0},
                              {"pse_type", 1},
                              {"out_dtype", 0}}));
}

/// out_dtype chooses for 8-bit inputs. The pages differ on whether it does so for wider ones.
std::optional<DType> result_dtype(const Call& call) {
  const DType dtype = call.input("query").dtype();
  const std::int64_t choice = call.integer("out_dtype");
  if (!all_plain(call, {"key", "value"}, dtype)) return std::nullopt;
  if (choice == 0) return kFloat8s.contains(dtype) ? DType::float16 : dtype;
  if (choice == 1 && kFloat8s.contains(dtype)) return DType::bfloat16;
  return std::nullopt;
}

/// softmax_out is reserved, so it is left open.
void forward(Call& call) {
  const std::optional<Operands> operands = require_operands(call);
  if (!operands) return;
  limit_operands(call, *operands);
  const bool packed = is_packed(operands->layout);
  const std::string_view order = call.text("softmax_out_layout");
  const bool as_input = order == "same_as_input";
  call.require("L6", !call.input("real_shift").present(), order.empty() || (packed && as_input));
  // By default TND's statistics are [T,N,8] on some pages and [N,T,8] on others.
  if (packed ? as_input : order.empty()) {
    call.output("softmax_max", operands->statistics(), DType::float32);
    call.output("softmax_sum", operands->statistics(), DType::float32);
  }
  call.output("attention_out", operands->result(), result_dtype(call));
}

void limit_saved_results(Call& call, const Operands& operands) {
  const bool packed = is_packed(operands.layout);
  const std::string_view order = call.text("softmax_in_layout");
  call.require("L2", all_plain(call, {"dy", "attention_in"}, call.input("query").dtype()));
  call.require("L6", all_absent(call, {"pse_shift", "softmax_in", "d_scale_dy", "d_scale_o", "ds_scale"}),
               order.empty() || (packed && order == "same_as_input"));
  call.require("L7", shaped(call.input("softmax_max"), operands.statistics()),
               shaped(call.input("softmax_sum"), operands.statistics()),
               shaped(call.input("attention_in"), operands.result()),
               all_plain(call, {"softmax_max", "softmax_sum"}, DType::float32));
}

void differentiate_rope(Call& call, Name output, const Operand& rope, const Operand& main) {
  excuse_empty(call, rope);
  insist(call, "C6", rope.rank() == main.rank());
  insist(call, "C6", equal_off_axis(rope, main, -1));
  call.output(output, rope, rope.dtype() == main.dtype() ? result_dtype(call) : std::nullopt);
}

/// dpse is reserved, so it is left open, as is the gradient of an absent input.
void backward(Call& call) {
  const std::optional<Operands> operands = require_operands(call);
  if (!operands) return;
  insist_shape(call, "C5", call.input("dy"), operands->result());
  limit_operands(call, *operands);
  limit_saved_results(call, *operands);
  const std::optional<DType> dtype = result_dtype(call);
  call.output("dq", call.input("query"), dtype);
  call.output("dk", call.input("key"), dtype);
  call.output("dv", call.input("value"), dtype);
  if (call.input("query_rope").present() && call.input("key_rope").present()) {
    differentiate_rope(call, "dq_rope", call.input("query_rope"), call.input("query"));
    differentiate_rope(call, "dk_rope", call.input("key_rope"), call.input("key"));
  }
  if (const Operand& sink = call.input("sink"); sink.present()) {
    excuse_empty(call, sink);
    insist_shape(call, "C7", sink, {operands->query.count});
    call.output("dsink", sink, DType::float32);
  }
}

constexpr Clause kLayout = semantic("C1", "query, key and value have the layout's rank, and whole heads");
constexpr Clause kCount = semantic("C2", "head_num is query's N");
constexpr Clause kPaired = semantic("C3", "key has query's B and D, and value differs from key only in D");
constexpr Clause kGroups = semantic("C4", "query's N is a multiple of key's, unless that is 0");
constexpr Clause kSizes = device("L1",
                                 "Nothing is empty, B is at most 2M, N 256, S and T 1M, D 768, and value's D "
                                 "at most query's");
constexpr Clause kPlain = device("L2", "The tensors of heads are ND, of one dtype of 16 or 32 bits");
constexpr Clause kLengths = device("L3", "TND, and no other layout, has running totals of its sequences");
constexpr Clause kRope = device("L4", "query_rope and key_rope come together, and add 64 to a D of 128");
constexpr Clause kSink = device("L5", "sink is float32 [N], beside inputs of 16 bits");
constexpr Clause kBare = device("L6", "There is no mask, shift, dropout, quantisation or other option");

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README, Ascend IR page and aclnn pages of FlashAttentionScore;
/// torch.nn.functional.scaled_dot_product_attention.
const Family kForward{
    .operators = {"FlashAttentionScore(query: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, "
                  "key: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, "
                  "value: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, real_shift: optional, "
                  "drop_mask: optional, padding_mask: optional, atten_mask: optional, "
                  "prefix: optional const, actual_seq_qlen: optional const, "
                  "actual_seq_kvlen: optional const, q_start_idx: optional const, "
                  "kv_start_idx: optional const, d_scale_q: optional, d_scale_k: optional, "
                  "d_scale_v: optional, query_rope: optional, key_rope: optional, sink: optional, "
                  "p_scale: optional, scale_value: float = 1.0, keep_prob: float = 1.0, "
                  "pre_tockens: int = 2147483647, next_tockens: int = 2147483647, head_num: int, "
                  "input_layout: string, inner_precise: int = 0, sparse_mode: int = 0, pse_type: int = 1, "
                  "seed: int = 0, offset: int = 0, out_dtype: int = 0, "
                  R"(softmax_out_layout: string = "") -> softmax_max, softmax_sum, softmax_out, )"
                  "attention_out"},
    .constraints = {kLayout, kCount, kPaired, kGroups, kSizes, kPlain, kLengths, kRope, kSink, kBare},
    .rule = forward,
    .examples =
        {
            "(query=float16[2,4,48,64], key=float16[2,4,80,64], value=float16[2,4,80,64], head_num=4, "
            R"(input_layout="BNSD"))",
            "(query=bfloat16[2,48,6,192], key=bfloat16[2,80,3,192], value=bfloat16[2,80,3,128], "
            R"(head_num=6, input_layout="BSND"))",
            "(query=float32[3,48,256], key=float32[3,80,128], value=float32[3,80,128], head_num=4, "
            R"(input_layout="BSH"))",
            "(query=float16[48,3,768], key=float16[80,3,384], value=float16[80,3,256], head_num=4, "
            R"(input_layout="SBH", sink=float32[4]))",
            "(query=bfloat16[48,4,128], key=bfloat16[80,2,128], value=bfloat16[80,2,128], "
            "actual_seq_qlen=int64[2]{16,48}, actual_seq_kvlen=int64[2]{32,80}, "
            R"(query_rope=bfloat16[48,4,64], key_rope=bfloat16[80,2,64], head_num=4, input_layout="TND", )"
            R"(softmax_out_layout="same_as_input"))",
        },
};

/// Source: the same documents of FlashAttentionScoreGrad; autograd of scaled_dot_product_attention.
const Family kBackward{
    .operators = {"FlashAttentionScoreGrad(query: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, "
                  "key: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, "
                  "value: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, "
                  "dy: {float16 bfloat16 float32 float8_e5m2 float8_e4m3fn}, pse_shift: optional, "
                  "drop_mask: optional, padding_mask: optional, atten_mask: optional, "
                  "softmax_max: optional, softmax_sum: optional, softmax_in: optional, "
                  "attention_in: optional, prefix: optional const, actual_seq_qlen: optional const, "
                  "actual_seq_kvlen: optional const, q_start_idx: optional const, "
                  "kv_start_idx: optional const, d_scale_q: optional, d_scale_k: optional, "
                  "d_scale_v: optional, d_scale_dy: optional, d_scale_o: optional, query_rope: optional, "
                  "key_rope: optional, sink: optional, ds_scale: optional, p_scale: optional, "
                  "scale_value: float = 1.0, keep_prob: float = 1.0, pre_tockens: int = 2147483647, "
                  "next_tockens: int = 2147483647, head_num: int, input_layout: string, "
                  "inner_precise: int = 0, sparse_mode: int = 0, pse_type: int = 1, seed: int = 0, "
                  R"(offset: int = 0, out_dtype: int = 0, softmax_in_layout: string = "") -> dq, dk, dv, )"
                  "dpse, dq_rope, dk_rope, dsink"},
    .constraints = {kLayout, kCount, kPaired, kGroups, semantic("C5", "dy has query's shape with value's D"),
                    semantic("C6", "query_rope and key_rope differ from query and key only in the last dim"),
                    semantic("C7", "sink has an element for each head"), kSizes, kPlain, kLengths, kRope,
                    kSink, kBare,
                    device("L7", "The forward pass's result and statistics are given, in their shapes")},
    .rule = backward,
    .examples =
        {
            "(query=float16[2,4,48,64], key=float16[2,4,80,64], value=float16[2,4,80,64], "
            "dy=float16[2,4,48,64], softmax_max=float32[2,4,48,8], softmax_sum=float32[2,4,48,8], "
            R"(attention_in=float16[2,4,48,64], head_num=4, input_layout="BNSD"))",
            "(query=bfloat16[2,48,6,192], key=bfloat16[2,80,3,192], value=bfloat16[2,80,3,128], "
            "dy=bfloat16[2,48,6,128], softmax_max=float32[2,6,48,8], softmax_sum=float32[2,6,48,8], "
            R"(attention_in=bfloat16[2,48,6,128], head_num=6, input_layout="BSND"))",
            "(query=float32[3,48,256], key=float32[3,80,128], value=float32[3,80,128], "
            "dy=float32[3,48,256], softmax_max=float32[3,4,48,8], softmax_sum=float32[3,4,48,8], "
            R"(attention_in=float32[3,48,256], head_num=4, input_layout="BSH"))",
            "(query=float16[48,3,768], key=float16[80,3,384], value=float16[80,3,256], "
            "dy=float16[48,3,512], softmax_max=float32[3,4,48,8], softmax_sum=float32[3,4,48,8], "
            R"(attention_in=float16[48,3,512], sink=float32[4], head_num=4, input_layout="SBH"))",
            "(query=bfloat16[48,4,128], key=bfloat16[80,2,128], value=bfloat16[80,2,128], "
            "dy=bfloat16[48,4,128], softmax_max=float32[48,4,8], softmax_sum=float32[48,4,8], "
            "attention_in=bfloat16[48,4,128], actual_seq_qlen=int64[2]{16,48}, "
            "actual_seq_kvlen=int64[2]{32,80}, query_rope=bfloat16[48,4,64], key_rope=bfloat16[80,2,64], "
            R"(head_num=4, input_layout="TND", softmax_in_layout="same_as_input"))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::training
