// Pooling whose windows are sized to give a stated output.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

void adaptive_max_pool3d(Call& call) {
  const Operand& x = call.input("x");
  const Dims output_size = call.integers("output_size");
  const std::int64_t entries = output_size.size();
  const DType indices = call.dtype("indices_dtype");

  call.require("C2", entries == 0 || entries == 1 || entries == 3, output_size.all_within(0, kMaxSize));
  call.require("C4", indices == DType::int32 || indices == DType::int64);
  if (!call.require("C1", x.rank().within(4, 5))) return;
  const Dims leading = x.before(-3);
  const Dims spatial = x.from(-3);
  call.require("C3", spatial.all_positive());

  Dims target = output_size;
  if (entries == 0) target = spatial;
  if (entries == 1) target = Dims::repeat(output_size[0], 3);
  call.require("C5", target.all_within(1, INT32_MAX), leading.all_positive());
  if (indices == DType::int32) call.require("C6", spatial.product() <= INT32_MAX);
  call.require("C7", x.rank() == 5, entries == 3, indices == DType::int32);

  const Dims y = leading + target;
  call.output("y", y, x.dtype());
  call.output("indices", y, indices);
}

const Family kAdaptiveMaxPool3d{
    .operators = {"AdaptiveMaxPool3d(x: {float32 float16 bfloat16}, output_size: [int], "
                  "indices_dtype: int = 3) -> y, indices"},
    .constraints =
        {
            semantic("C1", "x is [N,C,D,H,W] or [C,D,H,W]"),
            semantic("C2", "output_size has 0, 1 or 3 entries, none negative"),
            semantic("C3", "D, H and W are at least 1"),
            semantic("C4", "indices_dtype is 3 (int32) or 9 (int64)"),
            device("C5", "The target sizes are at least 1 and fit in int32, and N and C are at least 1"),
            device("C6", "With int32 indices, D*H*W fits in int32"),
            device("C7", "On Atlas A2 and A3, x has rank 5, output_size has 3 entries, and indices are int32",
                   kAtlasA2A3),
        },
    .rule = adaptive_max_pool3d,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float32[2,3,4,5,6], output_size=[2,3,4])",
            "(x=float16[3,4,5,6], output_size=[2], indices_dtype=9)",
            "(x=bfloat16[3,4,5,6], output_size=[])",
            "(x=float32[1,2,4,4,4], output_size=[1,2,3]) on Ascend910B",
        },
};

}  // namespace
}  // namespace infercheck::reference
