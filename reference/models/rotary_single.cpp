// Rotary position embedding of one tensor, whole or in a slice of its last dim, and the gradients.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::rotary_single {
namespace {

/// Requires half, interleave, quarter or interleave-half, and says into how many parts it cuts a head.
std::int64_t parts_of(Call& call, Name mode) {
  const Dim number = call.integer(mode);
  insist(call, "C1", number.within(0, 3));
  return call.integer(mode) == 2 ? 4 : 2;
}

/// Requires a last dim, and gives it without forking on the rank.
Dim head_size(Call& call, Dims x) {
  insist(call, "C2", x.rank() >= 1);
  return x.rank().known() ? x[-1] : Dim::unknown();
}

/// `more` is asked only of a table and an input that have this many dims.
template <typename More>
void limit_tables(Call& call, const Operand& x, Dim size, std::int64_t lowest_rank, More more) {
  const Operand& cos = call.input("cos");
  call.require("L1", x.rank().within(lowest_rank, 4), cos.rank() == x.rank(), shaped(call.input("sin"), cos));
  call.require("L2", filled(x), filled(cos), kFloats.contains(x.dtype()),
               all_plain(call, {0, "cos", "sin"}, x.dtype()));
  if (!x.rank().known() || !cos.rank().known()) {
    call.require("L1", undecided());
  } else if (x.size() >= lowest_rank && cos.size() == x.size()) {
    call.require("L1", cos[-1] == size, x[-1] <= 1024, more(cos));
  }
}

void limit_whole(Call& call, const Operand& x, Dim size) {
  limit_tables(call, x, size, 3, [&](Dims cos) {
    return either(cos[0] == x[0], both(x.size() == 4, either(cos[1] == 1, cos[2] == 1)));
  });
  call.require("L3", call.integer("mode") <= 1, size < 896);
}

void embed(Call& call) {
  const Operand& x = call.input("x");
  const Operand& rotate = call.input("rotate");
  const std::int64_t parts = parts_of(call, "mode");
  const Dim size = head_size(call, x);
  require_tables(call, "C2", x);
  // A matrix takes the place of the mode's own rotation.
  if (rotate.present()) {
    excuse_empty(call, rotate);
    insist_shape(call, "C4", rotate, {size, size});
    call.require("L5", size.multiple_of(parts), all_plain(call, {"rotate"}, x.dtype()));
  } else {
    call.require("C3", size.multiple_of(parts));
  }
  limit_whole(call, x, size);
  call.require("L4", !rotate.present());
  call.output("y", x, x.dtype());
}

/// Without x the tables' gradients hold nothing, so they are left open.
void embed_gradient(Call& call) {
  const Operand& dy = call.input("dy");
  const Operand& x = call.input("x");
  const std::int64_t parts = parts_of(call, "mode");
  if (x.present()) {
    if (filled(dy).certain()) excuse_empty(call, x);
    insist(call, "C4", x.rank() == dy.rank());
    if (x.rank().known() || dy.rank().known()) insist(call, "C4", x == dy);
  }
  const Dim size = head_size(call, dy);
  require_tables(call, "C2", dy);
  call.require("C3", size.multiple_of(parts));
  limit_whole(call, dy, size);
  call.require("L2", all_plain(call, {"x"}, dy.dtype()));
  call.output("dx", dy, dy.dtype());
  if (!x.present()) return;
  for (const auto& [output, input] : {std::pair<Name, Name>{"dcos", "cos"}, {"dsin", "sin"}}) {
    const Operand& table = call.input(input);
    call.output(output, table, table.dtype() == dy.dtype() ? std::optional(dy.dtype()) : std::nullopt);
  }
}

void interleave(Call& call) {
  const Operand& x = call.input("x");
  const Dim size = head_size(call, x);
  require_tables(call, "C2", x);
  call.require("C3", size.multiple_of(2));
  limit_tables(call, x, size, 4,
               [&](Dims cos) { return both(size == 64, both(cos[0] == x[0], cos[1] == 1)); });
  call.require("L2", kHalves.contains(x.dtype()));
  call.output("y", x, x.dtype());
}

void embed_slice(Call& call) {
  const Operand& x = call.input(0);
  const Dims slice = call.integers("partial_slice");
  const std::int64_t parts = parts_of(call, "rotary_mode");
  // The aclnn page takes no slice to mean the whole head, where REG_OP's default rotates nothing.
  if (slice.size() == 0) return call.unspecified();
  const Dim size = head_size(call, x);
  insist(call, "C4", slice.size() == 2);
  insist(call, "C4", both(slice[0].within(0, slice[1]), slice[1] <= size));
  const Dim length = slice[1] - slice[0];
  if (length > 0) {
    // The gradient does nothing if an input is empty, whatever the other dims.
    excuse_empty(call, x);
    excuse_empty(call, call.input("cos"));
    excuse_empty(call, call.input("sin"));
    call.require("C3", length.multiple_of(parts));
    require_tables(call, "C2", x.rank().known() ? x.with(-1, length) : Dims(x));
  }
  limit_tables(call, x, length, 4,
               [&](Dims cos) { return either(cos[0] == x[0], cos.before(3).all_within(1, 1)); });
  call.require("L3", call.integer("rotary_mode") == 1, size.multiple_of(2));
  call.output(0, x, x.dtype());
}

constexpr Clause kMode = semantic("C1", "The mode is 0 to 3");
constexpr Clause kTables = semantic("C2", "cos and sin broadcast to what is rotated, and none is a scalar");
constexpr Clause kEven = semantic("C3", "What is rotated is even, and a multiple of 4 in mode 2");
constexpr Clause kWhole = device("L1",
                                 "cos and sin have one shape, with the input's rank of 3 or 4 and its D of "
                                 "at most 1024, and share a batch only if they also share S or N");
constexpr Clause kPlain = device("L2", "The inputs are ND, not empty, and of one dtype");
constexpr Clause kAtlas =
    device("L3", "On Atlas A2 and A3, the mode is 0 or 1 and D is below 896", kAtlasA2A3);

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README and aclnn V2 page of RotaryPositionEmbedding.
const Family kEmbedding{
    .operators = {"RotaryPositionEmbedding(x: {float16 bfloat16 float32}, cos: {float16 bfloat16 float32}, "
                  "sin: {float16 bfloat16 float32}, rotate: optional, mode: int = 0) -> y"},
    .constraints = {kMode, kTables, kEven, semantic("C4", "rotate is [D,D]"), kWhole, kPlain, kAtlas,
                    device("L4", "On Ascend 950, there is no rotate", "Ascend950"),
                    device("L5", "rotate has x's dtype, and D still suits the mode")},
    .rule = embed,
    .examples =
        {
            "(x=float16[2,5,3,64], cos=float16[1,5,1,64], sin=float16[1,5,1,64]) on Ascend910B",
            "(x=float32[2,3,5,32], cos=float32[1,1,5,32], sin=float32[1,1,5,32], rotate=float32[32,32], "
            "mode=1)",
            "(x=bfloat16[6,3,64], cos=bfloat16[6,1,64], sin=bfloat16[6,1,64], mode=2) on Ascend950",
            "(x=float16[5,2,3,16], cos=float16[5,2,3,16], sin=float16[5,2,3,16], mode=3)",
        },
};

/// Source: ops-transformer's REG_OP comment and README of RotaryPositionEmbeddingGrad.
const Family kGradient{
    .operators = {"RotaryPositionEmbeddingGrad(dy: {float16 bfloat16 float32}, "
                  "cos: {float16 bfloat16 float32}, sin: {float16 bfloat16 float32}, x: optional, "
                  "mode: int = 0) -> dx, dcos, dsin"},
    .constraints = {kMode, kTables, kEven, semantic("C4", "x has dy's shape"), kWhole, kPlain, kAtlas},
    .rule = embed_gradient,
    .examples =
        {
            "(dy=float16[2,5,3,64], cos=float16[1,5,1,64], sin=float16[1,5,1,64], "
            "x=float16[2,5,3,64]) on Ascend910B",
            "(dy=float32[2,3,5,32], cos=float32[1,1,5,32], sin=float32[1,1,5,32], mode=1)",
            "(dy=bfloat16[6,3,64], cos=bfloat16[6,1,64], sin=bfloat16[6,1,64], x=bfloat16[6,3,64], mode=2)",
            "(dy=float16[5,2,3,16], cos=float16[5,2,1,16], sin=float16[5,2,1,16], x=float16[5,2,3,16], "
            "mode=3)",
        },
};

/// Source: ops-transformer's README and aclnn page of InterleaveRope.
const Family kInterleave{
    .operators = {"InterleaveRope(x: {float16 bfloat16}, cos: {float16 bfloat16}, "
                  "sin: {float16 bfloat16}) -> y"},
    .constraints = {kTables, semantic("C3", "D is even"),
                    device("L1", "x is [B,N,S,64], and cos and sin are both [B,1,S,64] or [B,1,1,64]"),
                    kPlain},
    .rule = interleave,
    .examples =
        {
            "(x=float16[2,3,5,64], cos=float16[2,1,5,64], sin=float16[2,1,5,64])",
            "(x=bfloat16[4,8,3,64], cos=bfloat16[4,1,1,64], sin=bfloat16[4,1,1,64])",
        },
};

/// Source: ops-transformer's REG_OP comments and READMEs of both, and the forward operator's aclnn page.
const Family kSlice{
    .operators = {"InplacePartialRotaryMul(x: {float16 bfloat16 float32}, cos: {float16 bfloat16 float32}, "
                  "sin: {float16 bfloat16 float32}, rotary_mode: int = 0, "
                  "partial_slice: [int] = [0,0]) -> x",
                  "InplacePartialRotaryMulGrad(dy: {float16 bfloat16 float32}, "
                  "cos: {float16 bfloat16 float32}, sin: {float16 bfloat16 float32}, rotary_mode: int = 0, "
                  "partial_slice: [int] = [0,0]) -> dy"},
    .constraints = {kMode, kTables, kEven, semantic("C4", "partial_slice is a start and an end within D"),
                    device("L1",
                           "The input is [B,S,N,D] with D at most 1024, and cos and sin have one shape of 4 "
                           "dims that ends in the slice's length and has B unless it is a single row"),
                    kPlain, device("L3", "The mode is 1 and D is even")},
    .rule = embed_slice,
    .examples =
        {
            "($0=float16[2,5,3,128], cos=float16[2,1,1,64], sin=float16[2,1,1,64], rotary_mode=1, "
            "partial_slice=[64,128])",
            "($0=float32[3,5,4,16], cos=float32[3,5,1,4], sin=float32[3,5,1,4], rotary_mode=1, "
            "partial_slice=[0,4])",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::rotary_single
