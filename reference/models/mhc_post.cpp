// Mixes each token's n rows by h_res and adds the outer product of h_post and h_out. x is [L..., n, D].
// Source: the operator's README and REG_OP comment in ops-transformer. Checked against PyTorch or NumPy in
// corpus/oracle/core.cases.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

void mhc_post(Call& call) {
  const Operand& x = call.input("x");
  const Operand& h_res = call.input("h_res");
  const Operand& h_out = call.input("h_out");
  const Operand& h_post = call.input("h_post");

  if (!call.require("C1", x.rank() >= 2)) return;
  if (h_res.present()) call.require("C2", h_res.rank() == x.rank());
  const Dim one_less = x.rank() - 1;
  call.require("C3", h_out.rank() == one_less, h_post.rank() == one_less);

  const Dims leading = x.before(-2);
  const Dim n = x[-2];
  const Dim d = x[-1];
  if (h_res.present()) call.require("C2", h_res == leading + Dims{n, n});
  call.require("C3", h_out == leading + Dims{d}, h_post == leading + Dims{n});

  call.require("C4", x.rank().within(3, 4));
  call.require("C5", h_out.dtype() == x.dtype(), x.all_positive());
  call.require("C6", h_res.present(), n == 4, d.multiple_of(128), d <= 100000);
  call.output("y", x, x.dtype());
}

const Family kMhcPost{
    .operators = {"MhcPost(x: {float16 bfloat16}, h_res: optional {float32}, h_out: {float16 bfloat16}, "
                  "h_post: {float32}) -> y"},
    .constraints =
        {
            semantic("C1", "x is [L..., n, D], so it has rank 2 or more"),
            semantic("C2", "h_res, if given, is [L..., n, n]"),
            semantic("C3", "h_out is [L..., D] and h_post is [L..., n]"),
            device("C4", "x has rank 3 or 4"),
            device("C5", "h_out has x's dtype, and all dims are positive"),
            device("C6",
                   "On Atlas A2 and A3, h_res is given, n is 4, and D is a multiple of 128 up to 100000",
                   kAtlasA2A3),
        },
    .rule = mhc_post,
    .identities = {"unknown-rank(x, h_res, h_out, h_post)"},
    .examples =
        {
            "(x=float16[2,3,8], h_res=float32[2,3,3], h_out=float16[2,8], h_post=float32[2,3])",
            "(x=bfloat16[2,5,3,8], h_res=float32[2,5,3,3], h_out=bfloat16[2,5,8], h_post=float32[2,5,3])",
            "(x=float16[2,3,8], h_out=float16[2,8], h_post=float32[2,3])",
            "(x=float16[2,4,128], h_res=float32[2,4,4], h_out=float16[2,128], h_post=float32[2,4]) on "
            "Ascend910B",
        },
};

}  // namespace
}  // namespace infercheck::reference
