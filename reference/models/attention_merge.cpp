// Merging the results of attention over parts of the keys.
#include "reference/models/heads.h"

namespace infercheck::reference::heads::merge {
namespace {

void merge_list(Call& call) {
  const std::int64_t parts = call.integer("sp");
  const std::int64_t type = call.integer("update_type");
  const Operand& lse = call.input("lse");
  const Operand& result = call.input("go");
  if (!call.require("C1", type == 0 || type == 1)) return;
  if (!call.require("C2", parts >= 1, std::ssize(call.inputs("lse")) == parts,
                    std::ssize(call.inputs("go")) == parts)) {
    return;
  }
  // Only the aclnn page gives the ranks.
  if (either(lse.rank() != 1, result.rank() != 2)) return call.unspecified();
  for (const Operand& part : call.inputs("go")) insist_shape(call, "C3", part, result);
  for (const Operand& part : call.inputs("lse")) insist_shape(call, "C3", part, result.before(1));

  const bool plain = kFloats.contains(result.dtype()) && all_plain(call, {"go"}, result.dtype());
  call.require("L1", parts <= 16, result[1].within(8, 512), result[1].multiple_of(8));
  call.require("L2", plain, all_plain(call, {"lse"}, DType::float32));
  call.output("output", result, plain ? std::optional(result.dtype()) : std::nullopt);
  if (type == 1) call.output("lse_m", lse, DType::float32);
}

void merge_pair(Call& call) {
  const std::string_view layout = call.text("input_layout");
  if (!is_one_of(layout, {"SBH", "TND"})) return call.unspecified();
  const bool packed = is_packed(layout);
  const Operand& result = call.input("prev_attn_out");
  const Operand& maximum = call.input("prev_softmax_max");
  const Heads statistics = read(call, "C1", maximum, packed ? "TND" : "BNSD");
  if (statistics.count == 0) return call.unspecified();
  const Heads heads = read(call, "C1", result, layout, statistics.count);
  call.require("C1", heads.batch == statistics.batch, heads.tokens == statistics.tokens,
               heads.count == statistics.count);
  insist_shape(call, "C2", call.input("cur_attn_out"), result);
  for (const Name port :
       std::initializer_list<Name>{"prev_softmax_sum", "cur_softmax_max", "cur_softmax_sum"}) {
    insist_shape(call, "C2", call.input(port), maximum);
  }

  const Operand& ends = call.input("actual_seq_qlen");
  const std::string_view order = call.text("input_softmax_layout");
  call.require("L1", heads.filled(), statistics.size == kStatisticCopies, kFloats.contains(result.dtype()),
               all_plain(call, {"prev_attn_out", "cur_attn_out"}, result.dtype()),
               all_plain(call, {"prev_softmax_max", "prev_softmax_sum", "cur_softmax_max", "cur_softmax_sum"},
                         DType::float32));
  call.require("L2", ends.present() == packed, order.empty() || (packed && is_one_of(order, {"SBH", "TND"})));
  if (packed) {
    call.require("L2", ends.rank() == 1, heads.count <= 256, heads.size <= 768, heads.size.multiple_of(64));
  }
  call.output("attn_out", result, result.dtype());
  call.output("softmax_max", maximum, DType::float32);
  call.output("softmax_sum", maximum, DType::float32);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span several lines.

/// Source: ops-transformer's REG_OP comment, README and aclnn page of AttentionUpdate.
const Family kList{
    .operators = {"AttentionUpdate(lse: dynamic, go: dynamic {float16 bfloat16 float32}, update_type: int, "
                  "sp: int) -> output, lse_m"},
    .constraints = {semantic("C1", "update_type is 0 or 1"),
                    semantic("C2", "lse and go each have sp tensors, and at least one"),
                    semantic("C3", "The tensors of go have one shape, and each lse an element for each row"),
                    device("L1", "sp is at most 16, and a row has 8 to 512 elements in steps of 8"),
                    device("L2", "The inputs are ND, lse is float32, and go has one dtype")},
    .rule = merge_list,
    .examples =
        {
            "(lse=(float32[6], float32[6]), go=(float16[6,64], float16[6,64]), update_type=1, sp=2)",
            "(lse=(float32[20]), go=(float32[20,128]), update_type=0, sp=1)",
        },
};

/// Source: the same documents of RingAttentionUpdate.
const Family kPair{
    .operators = {"RingAttentionUpdate(prev_attn_out: {float16 bfloat16 float32}, prev_softmax_max, "
                  "prev_softmax_sum, cur_attn_out: {float16 bfloat16 float32}, cur_softmax_max, "
                  R"(cur_softmax_sum, actual_seq_qlen: optional, input_layout: string = "SBH", )"
                  R"(input_softmax_layout: string = "") -> attn_out, softmax_max, softmax_sum)"},
    .constraints = {semantic("C1",
                             "The statistics are [B,N,S,_] for a result [S,B,N*D], and [T,N,_] for [T,N,D]"),
                    semantic("C2", "The two results have one shape, and so have the four statistics"),
                    device("L1",
                           "The inputs are ND and not empty, the results have one dtype, and the statistics "
                           "are float32 and end in 8"),
                    device("L2",
                           "TND alone has lengths or input_softmax_layout, with N at most 256 and D up to "
                           "768 in steps of 64")},
    .rule = merge_pair,
    .examples =
        {
            "(prev_attn_out=float16[5,2,192], prev_softmax_max=float32[2,3,5,8], "
            "prev_softmax_sum=float32[2,3,5,8], cur_attn_out=float16[5,2,192], "
            "cur_softmax_max=float32[2,3,5,8], cur_softmax_sum=float32[2,3,5,8])",
            "(prev_attn_out=bfloat16[6,4,64], prev_softmax_max=float32[6,4,8], "
            "prev_softmax_sum=float32[6,4,8], cur_attn_out=bfloat16[6,4,64], "
            "cur_softmax_max=float32[6,4,8], cur_softmax_sum=float32[6,4,8], actual_seq_qlen=int64[3], "
            R"(input_layout="TND"))",
        },
};

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace infercheck::reference::heads::merge
