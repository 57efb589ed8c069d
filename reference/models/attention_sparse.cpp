// Attention over selected tokens, and the indexer that selects them.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::sparse {
namespace {

/// The key's layout is the query's, or that of a paged cache, in which B counts blocks and S their tokens.
struct Layouts {
  std::string_view query, key;
  bool paged;
};

std::optional<Layouts> layouts_of(Call& call, Name key_attribute) {
  const std::string_view query = call.text("layout_query");
  const std::string_view key = call.text(key_attribute);
  const bool paged = key == "PA_BSND";
  if (is_one_of(query, {"BSND", "TND"}) && (paged || key == query)) {
    return Layouts{query, paged ? "BSND" : key, paged};
  }
  call.unspecified();
  return std::nullopt;
}

struct Operands {
  Heads query, key;

  /// `count` choices for each token and each head of key.
  Heads selection(Dim count) const { return {query.batch, query.tokens, key.count, count}; }
};

Operands require_operands(Call& call, const Layouts& layouts) {
  const Heads query = read(call, "C1", call.input("query"), layouts.query);
  const Heads key = read(call, "C1", call.input("key"), layouts.key);
  call.require("C2", key.size == query.size, either(layouts.paged, key.batch == query.batch));
  insist(call, "C2", query.count.multiple_of(key.count));
  const DType dtype = call.input("query").dtype();
  call.require("L1", query.filled(), key.filled(), kHalves.contains(dtype),
               all_plain(call, {"query", "key"}, dtype));
  return {query, key};
}

void limit_sequences(Call& call, const Layouts& layouts, const Operands& operands,
                     const Operand& key_lengths) {
  const Operand& query_lengths = call.input("actual_seq_lengths_query");
  const Operand& table = call.input("block_table");
  const bool packed = is_packed(layouts.query);
  const Dims batch = packed ? Dims(query_lengths) : Dims{operands.query.batch};
  call.require("L3", batch.rank() == 1, filled(batch), absent_or_shaped(query_lengths, batch),
               absent_or_shaped(key_lengths, batch), key_lengths.present() || !(packed || layouts.paged),
               table.present() == layouts.paged,
               all_plain(call, {"actual_seq_lengths_query", "block_table"}, DType::int32),
               !key_lengths.present() || key_lengths.dtype() == DType::int32);
  if (layouts.paged) {
    const Dim block = operands.key.tokens;
    call.require("L3", block.multiple_of(16), block <= 1024, table.rank() == 2, filled(table),
                 table.rank().known() == 2 ? shaped(batch, table.before(1)) : undecided());
  }
  call.require("L4", is_among(call.integer("sparse_mode"), {0, 3}),
               all_set(call, {{"pre_tokens", INT64_MAX}, {"next_tokens", INT64_MAX}}));
}

void sparse_attention(Call& call) {
  const std::optional<Layouts> layouts = layouts_of(call, "layout_kv");
  if (!layouts) return;
  const Operands operands = require_operands(call, *layouts);
  const auto& [query, key] = operands;
  const Heads value = read(call, "C1", call.input("value"), layouts->key);
  insist(call, "C2", attend(query, key, value));
  // The documents know of only one D.
  if (value.size != query.size) return call.unspecified();
  const Operand& indices = call.input("sparse_indices");
  const Dim chosen = read(call, "C3", indices, layouts->query).size;
  insist_shape(call, "C3", indices, spell(operands.selection(chosen), layouts->query));

  const DType dtype = call.input("query").dtype();
  const Operand& query_rope = call.input("query_rope");
  const Operand& key_rope = call.input("key_rope");
  call.require("L1", chosen >= 1, all_plain(call, {"value", "query_rope", "key_rope"}, dtype),
               all_plain(call, {"sparse_indices"}, DType::int32));
  call.require("L2", query.size == 512, query.count <= 128, key.count == 1,
               query_rope.present() == key_rope.present(),
               absent_or_shaped(query_rope, spell(query.with_size(64), layouts->query)),
               absent_or_shaped(key_rope, spell(key.with_size(64), layouts->key)));
  limit_sequences(call, *layouts, operands, call.input("actual_seq_lengths_kv"));
  call.require("L4", !call.input("sinks").present(),
               all_set(call, {{"attention_mode", 2}, {"sparse_block_size", 1}}));

  call.output("attention_out", call.input("query"), dtype);
  if (call.integer("return_softmax_lse") == 0) return;
  const Heads groups{query.batch, query.tokens, key.count, query.count / key.count};
  const Dims statistics = spell(groups, is_packed(layouts->query) ? "NTD" : "BNSD");
  call.output("softmax_max", statistics, DType::float32);
  call.output("softmax_sum", statistics, DType::float32);
}

void indexer(Call& call) {
  const std::optional<Layouts> layouts = layouts_of(call, "layout_key");
  if (!layouts) return;
  const Operands operands = require_operands(call, *layouts);
  const auto& [query, key] = operands;
  const Dim count = call.integer("sparse_count");
  const bool with_values = call.integer("return_values") != 0;
  insist_shape(call, "C3", call.input("weights"), call.input("query").before(-1));
  insist(call, "C4", count >= 0);

  call.require("L1", all_plain(call, {"weights"}, call.input("query").dtype()));
  call.require("L2", query.size == 128, is_among(query.count, {8, 16, 24, 32, 64}), key.count == 1,
               query.tokens <= 8 * kMebi, key.tokens <= 8 * kMebi, count.within(1, 8192),
               either(count <= 2048, count.multiple_of(1024)));
  limit_sequences(call, *layouts, operands, call.input("actual_seq_lengths_key"));
  call.require("L4", !(with_values && layouts->paged));

  const Dims selection = spell(operands.selection(count), layouts->query);
  call.output("sparse_indices", selection, DType::int32);
  // Which of its two dtypes it takes is not said.
  if (with_values) call.output("sparse_values", selection);
}

void selected_attention(Call& call) {
  if (call.text("input_layout") != "TND") return call.unspecified();
  const Operands operands = require_operands(call, {"TND", "TND", false});
  const auto& [query, key] = operands;
  const Heads value = read(call, "C1", call.input("value"), "TND");
  const Dim blocks = call.integer("selected_block_count");
  const Dim block = call.integer("selected_block_size");
  insist(call, "C2", attend(query, key, value));
  insist_shape(call, "C3", call.input("topk_indices"), spell(operands.selection(blocks), "TND"));
  // The documents do not say whose heads it counts.
  if (query.count != call.integer("head_num")) return call.unspecified();

  const DType dtype = call.input("query").dtype();
  call.require("L1", all_plain(call, {"value"}, dtype), all_plain(call, {"topk_indices"}, DType::int32));
  call.require("L2", query.size == 192, value.size == 128, query.count <= 128, query.count <= 32 * key.count);
  call.require(
      "L3", usual_lengths("TND", call.input("actual_seq_qlen"), query, call.input("actual_seq_kvlen"), key));
  call.require("L4", block.within(1, 128), block.multiple_of(16), blocks.within(1, 128),
               block * blocks < 8192, block * blocks < key.tokens, key.tokens.multiple_of(block));
  call.require("L5", !call.input("atten_mask").present(), is_among(call.integer("sparse_mode"), {0, 2}));

  const Dims statistics = spell(query.with_size(kStatisticCopies), "TND");
  call.output("softmax_max", statistics, DType::float32);
  call.output("softmax_sum", statistics, DType::float32);
  call.output("attention_out", spell(query.with_size(value.size), "TND"), dtype);
}

constexpr Clause kLayout = semantic("C1", "The tensors of heads have their layouts' ranks");
constexpr Clause kPaired = semantic("C2",
                                    "key has query's D, its B unless paged, and an N that divides query's, "
                                    "and any value differs from key only in D");
constexpr Clause kPlain =
    device("L1", "The inputs are ND and not empty, with one 16-bit dtype and int32 indices");
constexpr Clause kSequences =
    device("L3",
           "Lengths and block_table are int32, fit the batch, and are given where the layouts need them, and "
           "a block has up to 1024 tokens in steps of 16");

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README and Ascend IR page of SparseFlashAttention.
const Family kSparse{
    .operators = {"SparseFlashAttention(query: {float16 bfloat16}, key: {float16 bfloat16}, "
                  "value: {float16 bfloat16}, sparse_indices, block_table: optional, "
                  "actual_seq_lengths_query: optional, actual_seq_lengths_kv: optional, "
                  "query_rope: optional, key_rope: optional, sinks: optional, scale_value: float, "
                  R"(sparse_block_size: int = 1, layout_query: string = "BSND", )"
                  R"(layout_kv: string = "BSND", sparse_mode: int = 3, )"
                  "pre_tokens: int = 9223372036854775807, next_tokens: int = 9223372036854775807, "
                  "attention_mode: int = 0, return_softmax_lse: bool = false) -> attention_out, "
                  "softmax_max, softmax_sum"},
    .constraints =
        {kLayout, kPaired, semantic("C3", "sparse_indices has a row for each query token and head of key"),
         kPlain,
         device("L2",
                "D is 512, query's N at most 128, key's N 1, and the ropes come together with a D of 64"),
         kSequences,
         device("L4",
                "sparse_mode is 0 or 3, attention_mode 2 and sparse_block_size 1, with no window or sinks")},
    .rule = sparse_attention,
    .examples =
        {
            "(query=float16[2,3,16,512], key=float16[2,80,1,512], value=float16[2,80,1,512], "
            "sparse_indices=int32[2,3,1,32], query_rope=float16[2,3,16,64], key_rope=float16[2,80,1,64], "
            "scale_value=0.5, attention_mode=2, return_softmax_lse=true)",
            "(query=bfloat16[6,16,512], key=bfloat16[80,1,512], value=bfloat16[80,1,512], "
            "sparse_indices=int32[6,1,32], actual_seq_lengths_query=int32[2], "
            R"(actual_seq_lengths_kv=int32[2], scale_value=0.5, layout_query="TND", layout_kv="TND", )"
            "attention_mode=2, return_softmax_lse=true)",
            "(query=float16[2,3,16,512], key=float16[9,128,1,512], value=float16[9,128,1,512], "
            "sparse_indices=int32[2,3,1,32], block_table=int32[2,4], actual_seq_lengths_kv=int32[2], "
            R"(scale_value=0.5, layout_kv="PA_BSND", attention_mode=2))",
        },
};

/// Source: ops-transformer's README of LightningIndexer.
const Family kIndexer{
    .operators = {"LightningIndexer(query: {float16 bfloat16}, key: {float16 bfloat16}, weights, "
                  "actual_seq_lengths_query: optional, actual_seq_lengths_key: optional, "
                  R"(block_table: optional, layout_query: string = "BSND", layout_key: string = "BSND", )"
                  "sparse_count: int = 2048, sparse_mode: int = 3, pre_tokens: int = 9223372036854775807, "
                  "next_tokens: int = 9223372036854775807, return_values: bool = false) -> sparse_indices, "
                  "sparse_values"},
    .constraints = {kLayout, kPaired, semantic("C3", "weights has query's shape without D"),
                    semantic("C4", "sparse_count is not negative"), kPlain,
                    device("L2",
                           "D is 128, query's N 8, 16, 24, 32 or 64, key's N 1, S at most 8M, and "
                           "sparse_count 1 to 2048 or a multiple of 1024 up to 8192"),
                    kSequences,
                    device("L4",
                           "sparse_mode is 0 or 3, there is no window, and a paged key returns no values")},
    .rule = indexer,
    .examples =
        {
            "(query=float16[2,3,16,128], key=float16[2,80,1,128], weights=float16[2,3,16], "
            "sparse_count=32, return_values=true)",
            "(query=bfloat16[6,64,128], key=bfloat16[4096,1,128], weights=bfloat16[6,64], "
            R"(actual_seq_lengths_query=int32[2], actual_seq_lengths_key=int32[2], layout_query="TND", )"
            R"(layout_key="TND"))",
            "(query=float16[6,8,128], key=float16[9,256,1,128], weights=float16[6,8], "
            "actual_seq_lengths_query=int32[2], actual_seq_lengths_key=int32[2], block_table=int32[2,4], "
            R"(layout_query="TND", layout_key="PA_BSND", sparse_count=512))",
        },
};

/// Source: ops-transformer's README and aclnn page of NsaSelectedAttention. The page's table gives the
/// statistics' rank and its example their dims.
const Family kSelected{
    .operators = {"NsaSelectedAttention(query: {float16 bfloat16}, key: {float16 bfloat16}, "
                  "value: {float16 bfloat16}, topk_indices, atten_mask: optional, "
                  "actual_seq_qlen: optional const, actual_seq_kvlen: optional const, "
                  "scale_value: float = 1.0, head_num: int = 1, sparse_mode: int = 0, "
                  "input_layout: string, selected_block_size: int = 64, "
                  "selected_block_count: int = 16) -> softmax_max, softmax_sum, attention_out"},
    .constraints =
        {kLayout, kPaired, semantic("C3", "topk_indices is [query's T, key's N, selected_block_count]"),
         kPlain,
         device("L2",
                "D is 192 for query and 128 for value, and query's N is at most 128 and 32 times key's"),
         device("L3", "The running totals of the sequences are given"),
         device("L4",
                "Up to 128 blocks of up to 128 tokens, in steps of 16, select fewer than 8192 tokens and "
                "fewer than key's whole blocks hold"),
         device("L5", "sparse_mode is 0 or 2, and there is no mask")},
    .rule = selected_attention,
    .examples =
        {
            "(query=float16[48,4,192], key=float16[4096,2,192], value=float16[4096,2,128], "
            "topk_indices=int32[48,2,16], actual_seq_qlen=int64[2]{16,48}, "
            R"(actual_seq_kvlen=int64[2]{2048,4096}, head_num=4, input_layout="TND"))",
            "(query=bfloat16[20,3,192], key=bfloat16[512,1,192], value=bfloat16[512,1,128], "
            "topk_indices=int32[20,1,4], actual_seq_qlen=int64[1]{20}, actual_seq_kvlen=int64[1]{512}, "
            R"(head_num=3, input_layout="TND", selected_block_size=32, selected_block_count=4))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::sparse
