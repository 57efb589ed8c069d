// Permuting axes, and dropping or inserting axes of size 1.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/rearrangement.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

void transpose(Call& call) {
  const Operand& x = call.input("x");
  if (x.rank() == 0) return call.unspecified();
  call.require("C4", x.rank() <= kKernelRank);
  const Dims perm = vector_values(call, "C1", call.input("perm"));
  if (!call.require("C1", perm.rank() == x.rank())) return;
  call.require("C3", perm.all_within(0, kMaxSize));
  if (!call.input("perm").constant()) return call.output("y", Dims::repeat(x.any(), x.size()), x.dtype());
  insist(call, "C2", !axis_set(call, "C2", perm, x.rank()).has_repeats);
  Dims y;
  for (const Dim axis : perm) y = y + Dims{x[axis.each()]};
  call.output("y", y, x.dtype());
}

void squeeze(Call& call) {
  const Operand& x = call.input("x");
  const Dims axes = call.integers("axis");
  excuse_scalar(call, x, axes);
  const AxisSet listed = axis_set(call, "C1", axes, x.rank());
  if (listed.has_repeats) call.unspecified();
  Dims y;
  for (std::int64_t axis = 0; axis < x.size(); ++axis) {
    if (listed.members[axis]) {
      call.require("C2", x[axis] == 1);
    } else if (axes.size() > 0 || x[axis] != 1) {
      y = y + Dims{x[axis]};
    }
  }
  call.output("y", y, x.dtype());
}

void unsqueeze(Call& call) {
  const Operand& x = call.input("x");
  const Dims axes = call.integers("axes");
  if (axes.size() > kHighestRank) return call.unspecified();
  const std::int64_t rank = x.size() + axes.size();
  const AxisSet inserted = axis_set(call, "C1", axes, rank);
  insist(call, "C2", !inserted.has_repeats);
  Dims y = x;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (inserted.members[axis]) y = with_inserted(y, axis, 1);
  }
  call.output("y", y, x.dtype());
}

const Family kTranspose{
    .operators = {"Transpose(x, perm: const {int32 int64}) -> y"},
    .constraints = {semantic("C1", "perm is a vector with an entry for each axis of x"),
                    semantic("C2", "perm names each axis once"), device("C3", "No entry of perm is negative"),
                    device("C4", "x has rank 8 at most")},
    .rule = transpose,
    .examples = {"(x=float16[2,3], perm=int32[2]{1,0})", "(x=float32[2,3,4], perm=int64[3]{2,0,1})",
                 "(x=float32[2,3,4,5], perm=int64[4]{0,2,3,1})"},
};

const Family kSqueeze{
    .operators = {"Squeeze(x, axis: [int] = []) -> y"},
    .constraints = {semantic("C1", "Each listed axis is in [-r, r), for x of rank r"),
                    semantic("C2", "Each listed axis has size 1")},
    .rule = squeeze,
    .identities = {"axis-alias(x, axis)", "unknown-rank(x)"},
    .examples = {"(x=float16[2,1,3,1])", "(x=float32[1,3,1], axis=[0])", "(x=float32[2,1,3,1], axis=[-1,1])"},
};

const Family kUnsqueeze{
    .operators = {"Unsqueeze(x, axes: [int] = []) -> y"},
    .constraints = {semantic("C1", "Each of the axes is in [-r, r), for y of rank r"),
                    semantic("C2", "No axis is listed twice")},
    .rule = unsqueeze,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[2,3], axes=[1])", "(x=float32[2,3], axes=[-1,0])", "(x=float32[4])"},
};

}  // namespace
}  // namespace infercheck::reference
