// Rotary position embedding, in place, of the first R of each head's D elements.
// Source: the operator's README and REG_OP comment in ops-transformer. Checked against PyTorch or NumPy in
// corpus/oracle/core.cases.
#include <array>

#include "reference/family.h"

namespace infercheck::reference {
namespace {

/// Where a layout keeps its sequence (S or T) and its heads (N).
struct Layout {
  std::int64_t rank, sequence, heads;
};
/// BSND, SBND, BNSD and TND, which the attribute numbers from 1.
constexpr std::array<Layout, 4> kLayouts{{{4, 1, 2}, {4, 0, 2}, {4, 2, 1}, {3, 0, 1}}};

/// An in-place result cannot grow, so only the table is stretched.
Condition stretches_over(Dims table, Dims target) {
  Condition fits = true;
  for (std::int64_t axis = -table.size(); axis < -1; ++axis) {
    fits = both(fits, either(table[axis] == 1, table[axis] == target[axis]));
  }
  return fits;
}

Condition is_64_or_128(Dim dim) { return either(dim == 64, dim == 128); }

void apply_rotary(Call& call) {
  const Operand& query = call.input("query");
  const Operand& key = call.input("key");
  const Operand& cos = call.input("cos");
  const Operand& sin = call.input("sin");
  const std::int64_t layout = call.integer("layout");
  const std::string_view mode = call.text("rotary_mode");

  const bool known_mode = mode == "half" || mode == "interleave" || mode == "quarter";
  if (!call.require("C1", 1 <= layout && layout <= 4, known_mode)) return;
  const auto [rank, sequence, heads] = kLayouts[layout - 1];
  if (!call.require("C2", query.rank() == rank, key.rank() == rank)) return;
  if (!call.require("C3", cos.rank().within(1, rank), sin.rank().within(1, rank))) return;
  for (const Dims table : {Dims(cos), Dims(sin)}) {
    call.require("C3", stretches_over(table, query), stretches_over(table, key));
  }
  const Dim r = cos[-1];
  const Dim d = query[-1];
  const Dim parts = mode == "quarter" ? 4 : 2;
  call.require("C4", sin[-1] == r, r <= d, r <= key[-1]);
  call.require("C5", r.multiple_of(parts));

  if (call.require("C6", cos.rank() == rank, cos == sin)) {
    call.require("C6", cos[heads] == 1, cos[sequence] == query[sequence]);
  }
  const DType dtype = query.dtype();
  call.require("C7", key.dtype() == dtype && cos.dtype() == dtype && sin.dtype() == dtype);
  call.require("C7", equal_off_axis(query, key, heads), query.all_positive(), key.all_positive(), r >= 1);
  call.require("C8a", d <= 1024, d.multiple_of(parts));
  call.require("C8b", layout == 1 || layout == 4, mode == "half", is_64_or_128(d), is_64_or_128(r),
               cos[0] == query[0]);
  call.output("query", query, query.dtype());
  call.output("key", key, key.dtype());
}

const Family kRotary{
    .operators = {"ApplyRotaryPosEmb(query: {float16 bfloat16 float32}, key: {float16 bfloat16 float32}, "
                  "cos: {float16 bfloat16 float32}, sin: {float16 bfloat16 float32}, layout: int = 1, "
                  "rotary_mode: string = \"half\") -> query, key"},
    .constraints =
        {
            semantic("C1", "layout is 1 to 4, and rotary_mode is half, interleave or quarter"),
            semantic("C2", "query and key have rank 3 for layout 4, and otherwise rank 4"),
            semantic("C3",
                     "Apart from their last dim, which they must have, cos and sin broadcast to query "
                     "and key"),
            semantic("C4", "cos and sin end in one R, which is at most the last dim of query and of key"),
            semantic("C5", "R is even, and a multiple of 4 for quarter"),
            device("C6", "cos and sin have one shape of full rank, with N = 1 and query's S or T"),
            device("C7", "query and key differ only in N, all four dtypes match, and no input is empty"),
            device("C8a", "D is at most 1024, even, and a multiple of 4 for quarter"),
            device("C8b",
                   "On Atlas A2 and A3, layout is 1 or 4, the mode is half, D and R are 64 or 128, and "
                   "cos has query's B",
                   kAtlasA2A3),
        },
    .rule = apply_rotary,
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(query=float16[2,3,4,8], key=float16[2,3,2,8], cos=float16[2,3,1,8], sin=float16[2,3,1,8])",
            "(query=float32[3,2,4,8], key=float32[3,2,4,8], cos=float32[3,1,1,4], sin=float32[3,1,1,4], "
            "layout=2, rotary_mode=\"interleave\")",
            "(query=bfloat16[2,4,3,8], key=bfloat16[2,1,3,8], cos=bfloat16[2,1,3,8], sin=bfloat16[2,1,3,8], "
            "layout=3, rotary_mode=\"quarter\")",
            "(query=float16[3,4,8], key=float16[3,2,8], cos=float16[3,1,6], sin=float16[3,1,6], layout=4)",
            "(query=float16[2,3,4,128], key=float16[2,3,2,128], cos=float16[2,3,1,64], "
            "sin=float16[2,3,1,64]) "
            "on Ascend910B",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

}  // namespace
}  // namespace infercheck::reference
