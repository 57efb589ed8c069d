// Rotary position embedding fused with the split of a projection and the update of a cache, in place.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::rotary_cache {
namespace {

/// The heads of q and of k, which v shares.
struct Split {
  Heads query, key;
};

/// x is [B,S,H] or [B,H], and the caches tell how its H divides into heads.
Split require_split(Call& call, const Operand& x) {
  const Dims sizes = call.integers("size_splits");
  const Heads cache = read(call, "C2", call.input("k_cache"), "BSND");
  const Heads values = read(call, "C2", call.input("v_cache"), "BSND");
  insist(call, "C2", both(values.count == cache.count, values.size == cache.size));
  insist(call, "C3", sizes.size() == 3);
  insist(call, "C3", both(sizes.all_within(0, kMaxSize), x[-1] == sizes[0] + sizes[1] + sizes[2]));
  insist(call, "C3", both(sizes[1] == sizes[2], sizes[1] == cache.count * cache.size));
  insist(call, "C3", sizes[0].multiple_of(cache.size));
  call.require("C4", cache.size.multiple_of(2));
  call.require("L1", cache.filled(), call.input("v_cache") == call.input("k_cache"),
               all_plain(call, {"k_cache", "v_cache"}, DType::int8));
  const Dim tokens = x.size() == 3 ? x[1] : 1;
  return {{x[0], tokens, sizes[0] / cache.size, cache.size}, {x[0], tokens, cache.count, cache.size}};
}

/// Unless kv_output is set, k and v are empty in no stated shape, or ignore it, so they are left open.
void give_split(Call& call, const Split& split, bool sequences, std::optional<DType> dtype) {
  const auto shape = [&](const Heads& heads) {
    return sequences ? spell(heads, "BSND") : spell(heads, "BND");
  };
  call.output("q", shape(split.query), dtype);
  if (call.integer("kv_output") != 0) {
    call.output("k", shape(split.key), dtype);
    call.output("v", shape(split.key), dtype);
  }
  for (const Name port : std::initializer_list<Name>{"k_cache", "v_cache"}) {
    call.output(port, call.input(port), call.input(port).dtype());
  }
}

void require_token_tables(Call& call, const Heads& key, bool sequences) {
  const Dims shape = sequences ? Dims{key.batch, key.tokens, 1, key.size} : Dims{key.batch, key.size};
  insist_shape(call, "C4", call.input("cos"), shape);
  insist_shape(call, "C4", call.input("sin"), shape);
}

void quantise(Call& call) {
  const Operand& qkv = call.input("qkv");
  // Nothing says what BNSD or the default of no sizes does.
  if (call.text("layout") != "BSND" || call.integers("size_splits").size() == 0) return call.unspecified();
  insist(call, "C1", qkv.rank() == 3);
  const Split split = require_split(call, qkv);
  const Heads& key = split.key;
  require_token_tables(call, key, true);
  const Operand& cache = call.input("k_cache");
  // The README has one batch size, and one shape for both caches.
  if (!both(cache[0] == key.batch, call.input("v_cache") == cache)) return call.unspecified();
  const bool plain = all_plain(call, {"qkv", "cos", "sin"}, DType::float16);
  call.require("L1", plain, split.query.filled(), cache[1] > key.tokens);
  call.require("L2", shaped(call.input("quant_scale"), {key.size}),
               shaped(call.input("quant_offset"), {key.size}), shaped(call.input("indice"), {key.batch}),
               all_plain(call, {"quant_scale"}, DType::float32),
               all_plain(call, {"quant_offset", "indice"}, DType::int32));
  give_split(call, split, true, plain ? std::optional(DType::float16) : std::nullopt);
}

Condition absent_or_counts(const Operand& input, Dim count) {
  if (!input.present()) return true;
  return input.rank().known() ? both(input.rank() >= 1, input.product() == count) : undecided();
}

void dequantise(Call& call) {
  const Operand& x = call.input("x");
  const std::string_view mode = call.text("cache_mode");
  if (call.text("layout") != "BSND") return call.unspecified();
  insist(call, "C1", x.rank().within(2, 3));
  const bool sequences = x.size() == 3;
  const Split split = require_split(call, x);
  const Heads& key = split.key;
  require_token_tables(call, key, sequences);

  const Operand& cache = call.input("k_cache");
  const DType dtype = call.input("cos").dtype();
  const bool integers = x.dtype() == DType::int32;
  const bool plain = kHalves.contains(dtype) && all_plain(call, {"cos", "sin"}, dtype) &&
                     all_plain(call, {"x"}, integers ? DType::int32 : dtype);
  const bool paged = mode == "page";
  const Dim tokens = key.batch * key.tokens;
  call.require("L1", plain, x[-1] <= 4096, x[-1].multiple_of(64), key.size.multiple_of(16),
               paged ? tokens <= cache[0] * cache[1] : both(key.batch <= cache[0], key.tokens <= cache[1]));
  for (const Name port : std::initializer_list<Name>{"scale_k", "scale_v", "offset_k", "offset_v"}) {
    call.require("L2", absent_or_counts(call.input(port), key.count * key.size),
                 all_plain(call, {port}, DType::float32));
  }
  call.require("L2", shaped(call.input("indices"), {paged ? tokens : key.batch}),
               all_plain(call, {"indices"}, DType::int32));
  call.require("L3", paged || mode == "contiguous", call.text("quant_mode") == "static",
               !integers || call.input("weight_scale").present(),
               absent_or_shaped(call.input("weight_scale"), {x[-1]}),
               absent_or_shaped(call.input("bias"), {x[-1]}),
               absent_or_shaped(call.input("activation_scale"), {tokens}),
               all_plain(call, {"weight_scale", "activation_scale"}, DType::float32));
  give_split(call, split, sequences, plain ? std::optional(dtype) : std::nullopt);
}

/// Requires that the cache holds such heads, and limits how it is indexed and quantised.
void require_cache(Call& call, const Operand& cache, const Heads& heads, const Operand& scale,
                   const Operand& offset) {
  const std::string_view mode = call.text("cache_mode");
  const bool paged = mode != "Norm";
  // The README also shows a paged cache in 5 dims, perhaps only as it lies in memory.
  if (paged && cache.rank() == 5) call.unspecified();
  const Heads slots = read(call, "C3", cache, paged ? "BSND" : "BNSD");
  call.require("C3", slots.count == heads.count, slots.size == heads.size);

  const Operand& index = call.input("index");
  const std::int64_t alignment = scale.present() ? 32 : 16;
  call.require("L3", slots.filled(), index.dtype() == DType::int64, slots.batch == call.input("k_cache")[0]);
  if (!paged) {
    call.require("L3", slots.batch == heads.batch, slots.tokens >= heads.tokens,
                 shaped(index, {heads.batch, heads.tokens}));
  } else {
    const Dim blocks = ceil_div(heads.tokens, max(slots.tokens, 1));
    const bool by_block = mode.contains("BLK");
    call.require("L3", slots.tokens.multiple_of(alignment), slots.tokens == call.input("k_cache")[1],
                 by_block ? slots.batch >= heads.batch * blocks
                          : slots.batch * slots.tokens >= heads.batch * heads.tokens,
                 shaped(index, {heads.batch * (by_block ? blocks : heads.tokens)}));
  }
  call.require("L4", cache.dtype() == (scale.present() ? DType::int8 : call.input("kv").dtype()),
               cache.format() == Format::nd, scale.present() || !offset.present(),
               absent_or_shaped(scale, {heads.count, heads.size}),
               absent_or_shaped(offset, {heads.count, heads.size}),
               !scale.present() || (scale.dtype() == DType::float32 && (paged || call.input("v").present())));
}

/// Alone, kv holds a value to normalise and then a key to rotate. Beside v it is all key: it is normalised,
/// and its start is rotated.
void normalise(Call& call) {
  const Operand& kv = call.input("kv");
  const Operand& gamma = call.input("gamma");
  const Operand& v = call.input("v");
  const Operand& cos = call.input("cos");
  const std::string_view mode = call.text("cache_mode");
  if (!is_one_of(mode, {"Norm", "PA", "PA_BNSD", "PA_NZ", "PA_BLK_BNSD", "PA_BLK_NZ"}))
    return call.unspecified();
  const Heads whole = read(call, "C1", kv, "BNSD");
  insist(call, "C1", gamma.rank() == 1);
  insist(call, "C2", cos.rank() == 4);
  Heads key = whole.with_size(whole.size - gamma[0]);
  Heads value = whole.with_size(gamma[0]);
  insist(call, "C1", gamma[0] <= whole.size);
  if (v.present()) {
    // REG_OP's comment sizes gamma by v, and some chips ignore v.
    if (gamma[0] != whole.size) return call.unspecified();
    key = whole;
    value = read(call, "C1", v, "BNSD");
    call.require("C1", equal_off_axis(v, kv, -1));
  }
  const Dim rotated = cos[3];
  call.require("C2", rotated.multiple_of(2), v.present() ? rotated <= key.size : rotated == key.size);
  require_tables(call, "C2", spell(whole.with_size(rotated), "BNSD"));
  require_cache(call, call.input("k_cache"), key, call.input("k_rope_scale"), call.input("k_rope_offset"));
  require_cache(call, call.input("ckv_cache"), value, call.input("c_kv_scale"), call.input("c_kv_offset"));

  call.require("L1", whole.filled(), kHalves.contains(kv.dtype()),
               all_plain(call, {"kv", "gamma", "cos", "sin", "v"}, kv.dtype()),
               tables_are(call, spell(whole.with_size(64), "BNSD")));
  call.require("L2", v.present() ? both(is_among(whole.count, {1, 2, 4, 8}),
                                        Dims{key.size, value.size} == Dims{192, 128})
                                 : Dims{whole.count, key.size, value.size} == Dims{1, 64, 512});
  call.output("k_cache", call.input("k_cache"), call.input("k_cache").dtype());
  call.output("ckv_cache", call.input("ckv_cache"), call.input("ckv_cache").dtype());
  // In Norm mode the README heeds is_output_kv only for a quantised v, where REG_OP's comment always does.
  const bool heeded = mode != "Norm" || (v.present() && !all_absent(call, {"k_rope_scale", "c_kv_scale"}));
  if (call.integer("is_output_kv") == 0 || !heeded) return;
  call.output("k_rope", spell(key, "BNSD"), kv.dtype());
  call.output("c_kv", spell(value, "BNSD"), kv.dtype());
}

constexpr Clause kCaches = semantic("C2", "The caches have 4 dims, and end in the same N and D");
constexpr Clause kSizes = semantic("C3", "size_splits cuts H into whole heads, then N * D twice");
constexpr Clause kTables =
    semantic("C4", "D is even, and cos and sin are [B,S,1,D], or [B,D] if there is no S");

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment and README of RopeQuantKvcache.
const Family kQuantise{
    .operators = {"RopeQuantKvcache(qkv: {float16}, cos: {float16}, sin: {float16}, quant_scale, "
                  "quant_offset, k_cache: {int8}, v_cache: {int8}, indice, size_splits: [int] = [], "
                  R"(layout: string = "BSND", kv_output: bool = false) -> q, k, v, k_cache, v_cache)"},
    .constraints = {semantic("C1", "qkv is [B,S,H]"), kCaches, kSizes, kTables,
                    device("L1",
                           "The inputs are ND float16 and not empty, and the caches int8 of one shape, with "
                           "B and more than S"),
                    device("L2", "quant_scale is float32 [D], quant_offset int32 [D], and indice int32 [B]")},
    .rule = quantise,
    .examples =
        {
            "(qkv=float16[3,1,1024], cos=float16[3,1,1,128], sin=float16[3,1,1,128], "
            "quant_scale=float32[128], quant_offset=int32[128], k_cache=int8[3,40,2,128], "
            "v_cache=int8[3,40,2,128], indice=int32[3], size_splits=[512,256,256])",
            "(qkv=float16[2,5,768], cos=float16[2,5,1,64], sin=float16[2,5,1,64], quant_scale=float32[64], "
            "quant_offset=int32[64], k_cache=int8[2,40,3,64], v_cache=int8[2,40,3,64], indice=int32[2], "
            "size_splits=[384,192,192], kv_output=true)",
        },
};

/// Source: ops-transformer's REG_OP comment, README and aclnn page of DequantRopeQuantKvcache.
const Family kDequantise{
    .operators = {"DequantRopeQuantKvcache(x: {float16 bfloat16 int32}, cos: {float16 bfloat16}, "
                  "sin: {float16 bfloat16}, k_cache: {int8}, v_cache: {int8}, indices, scale_k, scale_v, "
                  "offset_k: optional, offset_v: optional, weight_scale: optional, "
                  "activation_scale: optional, bias: optional, size_splits: [int], "
                  R"(quant_mode: string = "static", layout: string = "BSND", kv_output: bool = false, )"
                  R"(cache_mode: string = "contiguous") -> q, k, v, k_cache, v_cache)"},
    .constraints = {semantic("C1", "x is [B,S,H] or [B,H]"), kCaches, kSizes, kTables,
                    device("L1",
                           "The inputs are ND, x is int32 or has the tables' dtype, H is up to 4096 in steps "
                           "of 64, D a multiple of 16, and the caches are int8 of one shape with room for x"),
                    device("L2",
                           "The caches' scales and offsets are N * D float32s, and indices an int32 for each "
                           "sequence, or each token if paged"),
                    device("L3",
                           "The modes are listed ones, an int32 x has weight_scale, that and bias are [H], "
                           "and activation_scale has one for each token")},
    .rule = dequantise,
    .examples =
        {
            "(x=float16[2,5,768], cos=float16[2,5,1,64], sin=float16[2,5,1,64], k_cache=int8[4,40,3,64], "
            "v_cache=int8[4,40,3,64], indices=int32[2], scale_k=float32[3,64], scale_v=float32[3,64], "
            "size_splits=[384,192,192], kv_output=true)",
            "(x=int32[3,1024], cos=bfloat16[3,128], sin=bfloat16[3,128], k_cache=int8[9,16,2,128], "
            "v_cache=int8[9,16,2,128], indices=int32[3], scale_k=float32[256], scale_v=float32[256], "
            R"(weight_scale=float32[1024], size_splits=[512,256,256], kv_output=true, cache_mode="page"))",
            "(x=bfloat16[2,3,384], cos=bfloat16[2,3,1,64], sin=bfloat16[2,3,1,64], "
            "k_cache=int8[9,16,1,64], v_cache=int8[9,16,1,64], indices=int32[6], scale_k=float32[1,64], "
            R"(scale_v=float32[1,64], size_splits=[256,64,64], cache_mode="page"))",
        },
};

/// Source: ops-transformer's REG_OP comment and README of KvRmsNormRopeCache.
const Family kNormalise{
    .operators = {"KvRmsNormRopeCache(kv: {float16 bfloat16 float32}, gamma: {float16 bfloat16 float32}, "
                  "cos: {float16 bfloat16 float32}, sin: {float16 bfloat16 float32}, index, k_cache, "
                  "ckv_cache, k_rope_scale: optional, c_kv_scale: optional, k_rope_offset: optional, "
                  "c_kv_offset: optional, v: optional, epsilon: float = 1e-05, "
                  R"(cache_mode: string = "Norm", is_output_kv: bool = false) -> k_cache, ckv_cache, )"
                  "k_rope, c_kv"},
    .constraints =
        {semantic("C1", "kv is [B,N,S,D], gamma a vector of at most D, and v differs from kv only in D"),
         semantic("C2",
                  "cos has 4 dims and an even last one: the key's, or beside v at most that; it and sin "
                  "broadcast to what is rotated"),
         semantic("C3", "Each cache has 4 dims, with the N and D of what it stores"),
         device("L1", "The inputs are ND, not empty and of one 16-bit dtype, and cos and sin are [B,N,S,64]"),
         device("L2",
                "N is 1 and the Ds are 64 and 512; or beside v, N is 1, 2, 4 or 8 and they are 192 and 128"),
         device("L3",
                "The caches have the same aligned blocks and room for kv, and index is int64 in the mode's "
                "shape"),
         device("L4",
                "A cache has kv's dtype, or is int8 with a float32 scale [N,D] and is paged or beside v")},
    .rule = normalise,
    .examples =
        {
            "(kv=float16[2,1,5,576], gamma=float16[512], cos=float16[2,1,5,64], sin=float16[2,1,5,64], "
            "index=int64[2,5], k_cache=float16[2,1,40,64], ckv_cache=float16[2,1,40,512])",
            "(kv=bfloat16[2,1,5,576], gamma=bfloat16[512], cos=bfloat16[2,1,5,64], sin=bfloat16[2,1,5,64], "
            "index=int64[10], k_cache=bfloat16[9,128,1,64], ckv_cache=int8[9,128,1,512], "
            R"(c_kv_scale=float32[1,512], cache_mode="PA_BNSD", is_output_kv=true))",
            "(kv=float16[3,2,20,192], gamma=float16[192], cos=float16[3,2,20,64], sin=float16[3,2,20,64], "
            "index=int64[6], k_cache=float16[9,16,2,192], ckv_cache=float16[9,16,2,128], "
            R"(v=float16[3,2,20,128], cache_mode="PA_BLK_NZ", is_output_kv=true))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::rotary_cache
