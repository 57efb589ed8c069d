// Copying keys and values into and out of a cache of blocks. Each output is an input, written in place.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::paged {
namespace {

/// How many elements fill a fractal's row of 32 bytes. It is 0 for a dtype that is not of whole bytes.
std::int64_t fractal_width(DType dtype) {
  using enum DType;
  if (DTypeSet{int8, uint8, hifloat8, float8_e5m2, float8_e4m3fn}.contains(dtype)) return 32;
  if (DTypeSet{float16, bfloat16, int16, uint16}.contains(dtype)) return 16;
  return DTypeSet{float32, int32, uint32}.contains(dtype) ? 8 : 0;
}

enum class Storage { by_token, by_head, fractal, compressed };

/// Requires that the cache holds such heads, and gives its blocks as B and a block's tokens as S.
Heads require_cache(Call& call, const Operand& cache, const Heads& heads, Storage storage) {
  if (storage != Storage::fractal) {
    const Heads slots = read(call, "C2", cache, storage == Storage::by_head ? "BNSD" : "BSND");
    call.require("C2", slots.size == heads.size,
                 slots.count == (storage == Storage::compressed ? 1 : heads.count));
    return slots;
  }
  insist(call, "C2", cache.rank().within(4, 5));
  if (cache.size() == 5) {
    call.require("C2", cache[1] == heads.count, cache[2] * cache[4] == heads.size);
  } else {
    call.require("C2", cache[1] * cache[3] == heads.count * heads.size);
  }
  call.require("L2", cache[-1] == fractal_width(cache.dtype()), cache[-2] < UINT16_MAX);
  return {cache[0], cache[-2], heads.count, heads.size};
}

std::optional<Storage> storage_of(const Call& call) {
  const std::string_view cache = call.text("cache_mode");
  const std::string_view mode = call.text("scatter_mode");
  const bool compressed = call.input("compress_lens").present();
  if (cache == "PA_NZ" && mode == "None" && !compressed) return Storage::fractal;
  if (cache != "Norm") return std::nullopt;
  if (compressed) {
    return is_one_of(mode, {"None", "Alibi", "Rope", "Omni"}) ? std::optional(Storage::compressed)
                                                              : std::nullopt;
  }
  if (mode == "NHSD") return Storage::by_head;
  return is_one_of(mode, {"None", "Nct"}) ? std::optional(Storage::by_token) : std::nullopt;
}

void scatter(Call& call) {
  const std::optional<Storage> storage = storage_of(call);
  if (!storage) return call.unspecified();
  const Operand& key = call.input("key");
  const Operand& value = call.input("value");
  const Operand& key_cache = call.input("key_cache");
  const Operand& value_cache = call.input("value_cache");
  const Operand& slots = call.input("slot_mapping");
  const bool compressed = storage == Storage::compressed;
  insist(call, "C1", key.rank().within(3, compressed ? 4 : 3));
  // A value of [] leaves only the key to store, and the documents do not say what shape that is.
  if (either(value.rank() <= 1, value_cache.rank() <= 1)) return call.unspecified();
  const std::string_view layout = key.size() == 4 ? "BSND" : "TND";
  const Heads keys = read(call, "C1", key, layout);
  const Heads values = read(call, "C1", value, layout);
  excuse_empty(call, value);
  call.require("C1", equal_off_axis(key, value, -1));
  const Heads key_slots = require_cache(call, key_cache, keys, *storage);
  const Heads value_slots = require_cache(call, value_cache, values, *storage);
  if (!compressed) insist_shape(call, "C3", slots, {keys.tokens});

  const std::int64_t width = fractal_width(key.dtype());
  call.require("L1", width > 0, all_plain(call, {"key", "value", "key_cache", "value_cache"}, key.dtype()),
               kIndexDTypes.contains(slots.dtype()), keys.filled(), key_slots.filled());
  call.require("L2", key_slots.batch == value_slots.batch, key_slots.tokens == value_slots.tokens,
               keys.tokens <= key_slots.batch * key_slots.tokens,
               either(storage == Storage::by_token,
                      both(keys.size.multiple_of(width), values.size.multiple_of(width))));
  call.require("L3", all_absent(call, {"compress_lens", "compress_seq_offset", "seq_lens"}),
               call.text("scatter_mode") != "Nct", call.integers("strides") == Dims{1, 1},
               call.integers("offsets") == Dims{0, 0});
  call.output("key_cache", key_cache, key_cache.dtype());
  call.output("value_cache", value_cache, value_cache.dtype());
}

void require_gathered(Call& call, const Operand& tokens, const Operand& cache, bool fractal) {
  insist(call, "C1", both(cache.rank() == 4, tokens.rank() == (fractal ? 2 : 3)));
  call.require("C1", tokens.from(1) == (fractal ? Dims{cache[1] * cache[3]} : cache.from(2)));
  const std::int64_t width = fractal_width(cache.dtype());
  call.require("L1", width > 0, cache.all_positive(), tokens.all_positive(),
               cache.dtype() == call.input("key").dtype(),
               cache.format() == (fractal ? Format::fractal_nz : Format::nd));
  call.require("L2", tokens.from(1).product() * 32 <= width * 148 * 1024,
               either(!fractal, cache[3] == width));
}

void gather(Call& call) {
  const std::string_view mode = call.text("cache_mode");
  if (!is_one_of(mode, {"Norm", "PA_NZ"})) return call.unspecified();
  const bool fractal = mode == "PA_NZ";
  const Operand& key = call.input("key");
  const Operand& value = call.input("value");
  const Operand& key_cache = call.input("key_cache");
  const Operand& value_cache = call.input("value_cache");
  const Operand& table = call.input("block_tables");
  require_gathered(call, key, key_cache, fractal);
  require_gathered(call, value, value_cache, fractal);
  insist(call, "C2", table.rank() == 2);
  insist_shape(call, "C2", call.input("seq_lens"), {table[0] + call.integer("is_seq_lens_cumsum")});
  if (const Operand& offset = call.input("seq_offset"); offset.present()) {
    excuse_empty(call, offset);
    insist_shape(call, "C2", offset, {table[0]});
  }

  const std::int64_t block = fractal ? 2 : 1;
  call.require("L1", all_plain(call, {"key", "value"}, key.dtype()), kIndexDTypes.contains(table.dtype()),
               all_plain(call, {"block_tables", "seq_lens", "seq_offset"}, table.dtype()),
               table.all_positive());
  call.require("L2", key[0] == value[0], key_cache[0] == value_cache[0],
               key_cache[block] == value_cache[block], either(fractal, key[1] == value[1]));
  call.require("L3", !fractal, table.dtype() == DType::int32,
               key.dtype() == DType::int8 || kHalves.contains(key.dtype()));
  call.output("key", key, key.dtype());
  call.output("value", value, value.dtype());
}

constexpr Clause kPlain = device(
    "L1", "The inputs are not empty and have their formats, with one dtype for the data and one for indices");

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment and README of ScatterPaKvCache.
const Family kScatter{
    .operators = {"ScatterPaKvCache(key, key_cache, slot_mapping: {int32 int64}, value, value_cache, "
                  "compress_lens: optional, compress_seq_offset: optional, seq_lens: optional, "
                  R"(cache_mode: string = "Norm", scatter_mode: string = "None", strides: [int] = [1,1], )"
                  "offsets: [int] = [0,0]) -> key_cache, value_cache"},
    .constraints = {semantic("C1",
                             "key and value are [T,N,D], or [B,S,N,D] if compressed, and differ only in D"),
                    semantic("C2", "Each cache holds its input's heads, as the modes arrange them"),
                    semantic("C3", "Unless compressed, slot_mapping has a slot for each token"), kPlain,
                    device("L2",
                           "The caches have the same blocks and room for the tokens, and heads are aligned "
                           "to 32 bytes where the mode asks"),
                    device("L3", "There is no compression, stride or offset")},
    .rule = scatter,
    .examples =
        {
            "(key=float16[6,4,64], key_cache=float16[9,16,4,64], slot_mapping=int32[6], "
            "value=float16[6,4,32], value_cache=float16[9,16,4,32])",
            "(key=bfloat16[6,4,64], key_cache=bfloat16[9,4,16,64], slot_mapping=int64[6], "
            R"(value=bfloat16[6,4,64], value_cache=bfloat16[9,4,16,64], scatter_mode="NHSD"))",
            "(key=int8[6,3,64], key_cache=int8[9,6,16,32], slot_mapping=int32[6], value=int8[6,3,128], "
            R"(value_cache=int8[9,12,16,32], cache_mode="PA_NZ"))",
        },
};

/// Source: the same documents of GatherPaKvCache.
const Family kGather{
    .operators = {"GatherPaKvCache(key_cache, value_cache, block_tables: {int32 int64}, "
                  "seq_lens: {int32 int64}, key, value, seq_offset: optional, "
                  R"(cache_mode: string = "Norm", is_seq_lens_cumsum: bool = true) -> key, value)"},
    .constraints =
        {semantic("C1", "key and value have a row for each token that their caches' heads fill"),
         semantic("C2", "block_tables is a matrix, and seq_lens and seq_offset follow its rows"), kPlain,
         device("L2",
                "Keys and values agree in tokens, blocks and N, a token takes at most 148 KiB, and a "
                "fractal's row 32 bytes"),
         device("L3", "On Atlas A2 and A3, the mode is Norm, with int8 or 16-bit floats and int32 indices",
                kAtlasA2A3)},
    .rule = gather,
    .examples =
        {
            "(key_cache=float16[9,16,4,64], value_cache=float16[9,16,4,32], block_tables=int32[2,5], "
            "seq_lens=int32[3], key=float16[40,4,64], value=float16[40,4,32]) on Ascend910B",
            "(key_cache=int8[9,6,16,32]@FRACTAL_NZ, value_cache=int8[9,12,16,32]@FRACTAL_NZ, "
            "block_tables=int64[2,5], seq_lens=int64[2], key=int8[40,192], value=int8[40,384], "
            R"(seq_offset=int64[2], cache_mode="PA_NZ", is_seq_lens_cumsum=false))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::paged
