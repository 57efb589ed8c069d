// Rotary position embedding of a query and a key together: from a table of positions, and the gradient.
#include <array>

#include "reference/models/heads.h"

namespace infercheck::reference::heads::rotary_pair {
namespace {

/// Without query and key the tables' gradients hold nothing, so they are left open.
void pair_gradient(Call& call) {
  const Operand& for_query = call.input("grad_query_embed");
  const Operand& for_key = call.input("grad_key_embed");
  const Operand& cos = call.input("cos");
  const Operand& sin = call.input("sin");
  const Operand& query = call.input("query");
  const Operand& key = call.input("key");
  const std::int64_t number = call.integer("layout");
  const std::string_view mode = call.text("rotary_mode");
  if (!call.require("C1", 1 <= number && number <= 4, is_one_of(mode, {"half", "interleave", "quarter"})))
    return;
  const std::string_view layout = std::array{"BSND", "SBND", "BNSD", "TND"}[number - 1];
  const Heads queries = read(call, "C2", for_query, layout);
  const Heads keys = read(call, "C2", for_key, layout);
  require_tables(call, "C3", for_query);
  require_tables(call, "C3", for_key);
  call.require("C4", queries.size.multiple_of(2), keys.size.multiple_of(2));
  if (filled(for_query).certain()) excuse_empty(call, query);
  if (filled(for_key).certain()) excuse_empty(call, key);
  insist(call, "C5", query.present() == key.present());
  if (query.present()) {
    insist_shape(call, "C5", query, for_query);
    insist_shape(call, "C5", key, for_key);
  }

  const DType dtype = for_query.dtype();
  const bool plain = kFloats.contains(dtype) && all_plain(call, {0, 1, "cos", "sin", "query", "key"}, dtype);
  call.require("L1", number != 3, mode == "half");
  call.require("L2", plain, queries.filled(), keys.filled(), queries.size <= 1024,
               equal_off_axis(for_query, for_key, layout.find('N')));
  call.require("L3", either(tables_are(call, spell({queries.batch, queries.tokens, 1, queries.size}, layout)),
                            tables_are(call, spell({1, queries.tokens, 1, queries.size}, layout))));
  call.output("grad_query", for_query, dtype);
  call.output("grad_key", for_key, for_key.dtype());
  if (!query.present()) return;
  call.output("grad_cos", cos, plain ? std::optional(dtype) : std::nullopt);
  call.output("grad_sin", sin, plain ? std::optional(dtype) : std::nullopt);
}

/// Only the aclnn page gives shapes, and it has no strides, so any but dense rows are unspecified.
void require_rows(Call& call, const Operand& rows, Name count, Name stride) {
  if (rows.rank() != 2) call.unspecified();
  if (call.integer(stride) != 0 && rows[1] != call.integer(stride)) call.unspecified();
  insist(call, "C1",
         both(call.integer(count) >= 0, rows[1] == Dim(call.integer(count)) * call.integer("headSize")));
}

/// Sections that are not all 0 share out half a row of the table, and each has its own row of positions.
void require_positions(Call& call, Dim tokens, Dim rotated) {
  const Operand& positions = call.input("positions");
  const Dims sections = call.integers("mropeSection");
  if (sections.all_within(0, 0)) {
    if (positions.rank() == 2) call.unspecified();
    insist_shape(call, "C2", positions, {tokens});
    call.require("L3", sections.size() == 3);
    return;
  }
  if (positions.rank() == 1) call.unspecified();
  insist_shape(call, "C2", positions, {sections.size(), tokens});
  Dim total = 0;
  for (const Dim section : sections) total = total + section;
  call.require("C4", sections.all_within(0, kMaxSize), 2 * total == rotated);
  call.require("L3", sections == Dims{16, 24, 24} || sections == Dims{24, 20, 20} ||
                         sections == Dims{8, 12, 12} || sections == Dims{11, 11, 10} ||
                         sections == Dims{16, 16, 16, 16});
}

void from_positions(Call& call) {
  const Operand& query = call.input("queryIn");
  const Operand& key = call.input("keyIn");
  const Operand& table = call.input("cosSinCache");
  const Dim size = call.integer("headSize");
  insist(call, "C1", size >= 1);
  require_rows(call, query, "numQHeads", "qStride");
  require_rows(call, key, "numKHeads", "kStride");
  insist(call, "C3", table.rank() == 2);
  call.require("C3", table[1] <= size, table[1].multiple_of(2));
  call.require("C2", key[0] == query[0]);
  require_positions(call, query[0], table[1]);

  const DType dtype = query.dtype();
  const std::int64_t alignment = dtype == DType::float32 ? 16 : 32;
  call.require("L1", query.all_positive(), key.all_positive(), table.all_positive(), kFloats.contains(dtype),
               all_plain(call, {"queryIn", "keyIn", "cosSinCache"}, dtype),
               all_plain(call, {"positions"}, DType::int64));
  call.require("L2", size.multiple_of(alignment), table[1].multiple_of(alignment));
  call.output("queryOut", query, dtype);
  call.output("keyOut", key, key.dtype() == dtype ? std::optional(dtype) : std::nullopt);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment and README of ApplyRotaryPosEmbGrad.
const Family kGradient{
    .operators = {"ApplyRotaryPosEmbGrad(grad_query_embed: {float16 bfloat16 float32}, "
                  "grad_key_embed: {float16 bfloat16 float32}, cos: {float16 bfloat16 float32}, "
                  "sin: {float16 bfloat16 float32}, query: optional, key: optional, "
                  R"(rotary_mode: string = "half", layout: int = 1) -> grad_query, grad_key, grad_cos, )"
                  "grad_sin"},
    .constraints = {semantic("C1", "layout is 1 to 4, and rotary_mode is half, interleave or quarter"),
                    semantic("C2", "The gradients have rank 3 for layout 4, and otherwise rank 4"),
                    semantic("C3", "cos and sin broadcast to both gradients, and neither is a scalar"),
                    semantic("C4", "D is even"),
                    semantic("C5", "query and key come together, in their gradients' shapes"),
                    device("L1", "layout is not 3, and rotary_mode is half"),
                    device("L2",
                           "The inputs are ND, not empty and of one dtype, the gradients differ only in N, "
                           "and D is at most 1024"),
                    device("L3",
                           "cos and sin have one shape: the gradients', with 1 for N and perhaps for B")},
    .rule = pair_gradient,
    .examples =
        {
            "(grad_query_embed=float16[2,5,6,64], grad_key_embed=float16[2,5,3,64], cos=float16[2,5,1,64], "
            "sin=float16[2,5,1,64], query=float16[2,5,6,64], key=float16[2,5,3,64])",
            "(grad_query_embed=float32[5,2,4,32], grad_key_embed=float32[5,2,4,32], cos=float32[5,1,1,32], "
            "sin=float32[5,1,1,32], layout=2)",
            "(grad_query_embed=bfloat16[7,4,64], grad_key_embed=bfloat16[7,2,64], cos=bfloat16[7,1,64], "
            "sin=bfloat16[7,1,64], query=bfloat16[7,4,64], key=bfloat16[7,2,64], layout=4)",
        },
};

/// Source: ops-transformer's README and aclnn page of RopeWithSinCosCache.
const Family kFromPositions{
    .operators = {"RopeWithSinCosCache(positions: {int32 int64}, queryIn: {float16 bfloat16 float32}, "
                  "keyIn: {float16 bfloat16 float32}, cosSinCache: {float16 bfloat16 float32}, "
                  "numQHeads: int, numKHeads: int, headSize: int, mropeSection: [int] = [0,0,0], "
                  "qStride: int = 0, kStride: int = 0, isNeoxStyle: bool = true) -> queryOut, keyOut"},
    .constraints =
        {semantic("C1", "A row of queryIn or keyIn holds its number of heads, of a positive headSize"),
         semantic("C2", "keyIn has queryIn's tokens, and positions one for each token and section"),
         semantic("C3", "cosSinCache is a matrix with even rows of at most headSize"),
         semantic("C4", "The sections add up to half a row of cosSinCache"),
         device("L1", "The inputs are ND and not empty, positions is int64, and the others have one dtype"),
         device("L2", "A head and a row of cosSinCache are multiples of 64 bytes"),
         device("L3", "mropeSection is the default or one of the five that are listed")},
    .rule = from_positions,
    .examples =
        {
            "(positions=int64[5], queryIn=float16[5,256], keyIn=float16[5,128], "
            "cosSinCache=float16[40,32], numQHeads=4, numKHeads=2, headSize=64)",
            "(positions=int64[3,7], queryIn=bfloat16[7,512], keyIn=bfloat16[7,128], "
            "cosSinCache=bfloat16[40,128], numQHeads=4, numKHeads=1, headSize=128, "
            "mropeSection=[16,24,24], qStride=512, kStride=128, isNeoxStyle=false)",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::rotary_pair
