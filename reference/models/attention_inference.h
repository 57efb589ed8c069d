// The operands of attention for inference: keys and values come whole, listed by sequence, or in pages.
#pragma once

#include "reference/models/heads.h"

namespace infercheck::reference::heads::inference {

/// `BNSD_BSND` names the inputs' layout and then the result's.
struct Layouts {
  std::string_view in, out;

  explicit Layouts(std::string_view both_names)
      : in(both_names.substr(0, both_names.find('_'))), out(both_names.substr(both_names.find('_') + 1)) {}
};

struct Operands {
  Heads query, key, value;
  /// How key is stored. It is empty for a list of sequences and for a fractal cache.
  std::string_view stored;
};

inline std::int64_t key_heads(const Call& call) {
  const std::int64_t count = call.integer("num_key_value_heads");
  return count == 0 ? call.integer("num_heads") : count;
}

inline Heads read_counted(Call& call, Dims shape, std::string_view layout, std::int64_t count) {
  const Heads heads = read(call, "C1", shape, layout, count);
  insist(call, "C2", heads.count == count);
  return heads;
}

inline Heads require_query(Call& call, std::string_view layout) {
  const std::int64_t count = call.integer("num_heads");
  insist(call, "C2", both(count > 0, Dim(count).multiple_of(key_heads(call))));
  return read_counted(call, call.input("query"), layout, count);
}

/// key and value each hold the whole batch, or are lists with a tensor for each sequence.
inline Operands require_sequences(Call& call, std::string_view layout) {
  Operands operands{.query = require_query(call, layout)};
  const std::span<const Operand> keys = call.inputs("key");
  const std::span<const Operand> values = call.inputs("value");
  const bool listed = keys.size() > 1;
  if (listed && is_packed(layout)) call.unspecified();
  insist(call, "C3", !keys.empty() && keys.size() == values.size());
  if (listed) insist(call, "C3", operands.query.batch == std::ssize(keys));
  for (std::size_t index = 0; index < std::min(keys.size(), values.size()); ++index) {
    const Heads key = read_counted(call, keys[index], layout, key_heads(call));
    const Heads value = read_counted(call, values[index], layout, key_heads(call));
    call.require("C3", attend(operands.query, key, value), key.batch == (listed ? 1 : operands.query.batch),
                 index == 0 ? true : value.size == operands.value.size);
    call.require("L1", key.filled(), value.filled(), key.tokens <= 20 * kMebi, keys.size() <= 256);
    operands.key = key;
    operands.value = value;
  }
  if (!listed) operands.stored = layout;
  return operands;
}

/// A cache's rank gives its layout, in which B counts blocks and S a block's tokens.
inline Operands require_pages(Call& call, std::string_view layout, std::int64_t highest_rank) {
  const Operand& table = call.input("block_table");
  const Operand& key = call.input("key");
  const Operand& value = call.input("value");
  if (call.inputs("key").size() != 1 || call.inputs("value").size() != 1) call.unspecified();
  if (table.rank() != 2) call.unspecified();
  excuse_empty(call, table);
  Operands operands{.query = require_query(call, layout)};
  if (!key.rank().within(3, highest_rank)) call.unspecified();
  insist(call, "C1", value.rank() == key.rank());
  // The documents allow a cache only one shape for both.
  if (key.size() != value.size() || !(key == value)) call.unspecified();
  if (key.size() == 5) {
    operands.key = read_counted(call, {key[0], key[1], key[3], key[2] * key[4]}, "BNSD", key_heads(call));
    call.require("L3", key[4] == 16);
  } else {
    operands.stored = key.size() == 3 ? "BSH" : "BNSD";
    operands.key = read_counted(call, key, operands.stored, key_heads(call));
    call.require("L3", key.size() == 3 || layout == "BNSD" || layout == "TND");
  }
  operands.value = operands.key;
  const Dim block = operands.key.tokens;
  call.require("C3", operands.key.size == operands.query.size);
  call.require("L1", operands.key.filled());
  call.require("L3", block == call.integer("block_size"), block.multiple_of(16), block <= 512,
               either(is_packed(layout), table[0] == operands.query.batch),
               all_plain(call, {"block_table"}, DType::int32));
  return operands;
}

/// A cache has no lengths of its own, so they must be given, one for each row of its table.
inline void limit_page_lengths(Call& call, const Operand& lengths) {
  call.require("L3", shaped(lengths, call.input("block_table").before(1)));
}

inline void require_one_size(Call& call, const Operands& operands) {
  if (operands.value.size != operands.query.size) call.unspecified();
}

inline void limit_operands(Call& call, const Operands& operands) {
  const Heads& query = operands.query;
  const DType dtype = call.input("query").dtype();
  const Operand& scale = call.input("quant_scale2");
  const std::int64_t alignment = scale.present() ? 32 : 16;
  call.require("L1", query.filled(), query.batch <= 65536, query.count <= 256, query.tokens <= 20 * kMebi,
               query.size <= 512, query.size.multiple_of(alignment),
               operands.value.size.multiple_of(alignment), query.count * query.size < 65535);
  call.require("L2", kHalves.contains(dtype), all_plain(call, {"query", "key", "value"}, dtype));
  excuse_empty(call, scale);
  call.require("L4", absent_or_shaped(scale, {1}), all_plain(call, {"quant_scale2"}, DType::float32),
               all_absent(call, {"pse_shift", "atten_mask", "quant_scale1", "quant_offset2"}),
               call.integer("inner_precise") == 0 || call.integer("inner_precise") == 1);
}

/// quant_scale2 quantises the result. Without it, int8 inputs give float16.
inline std::optional<DType> result_dtype(const Call& call) {
  const DType dtype = call.input("query").dtype();
  if (dtype != DType::int8 && !kHalves.contains(dtype)) return std::nullopt;
  if (call.input("quant_scale2").present()) return DType::int8;
  return dtype == DType::int8 ? DType::float16 : dtype;
}

inline constexpr Clause kLayout =
    semantic("C1", "query, key and value have the layout's rank, and whole heads");
inline constexpr Clause kCounts =
    semantic("C2", "num_heads is query's N, and a multiple of key's: num_key_value_heads, unless that is 0");
inline constexpr Clause kPaired =
    semantic("C3", "key has query's D and its batch, whole or listed, and value differs from key only in D");
inline constexpr Clause kSizes =
    device("L1",
           "Nothing is empty, B is at most 65536, N 256, S 20M, N * D 65534 and D 512, "
           "in steps of 16, or 32 for an int8 result");
inline constexpr Clause kPlain = device("L2", "query, key and value are ND, and all float16 or all bfloat16");
inline constexpr Clause kPages = device("L3",
                                        "Lengths are given just where the layout or a cache needs them, and "
                                        "block_table, block_size and the cache fit each other");
inline constexpr Clause kBare = device(
    "L4",
    "There is no mask, shift, padding or other option, and no quantisation but one scale for the result");

}  // namespace infercheck::reference::heads::inference
