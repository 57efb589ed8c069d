// Pooling whose windows are sized to give a stated output.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/adaptive_pool.cases and core.cases.
#include "reference/models/window.h"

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

/// `trailing` is the number of axes after the spatial ones.
void adaptive_avg_pool(Call& call, std::int64_t spatial_rank, std::int64_t trailing) {
  const Operand& x = call.input("x");
  const Dims target = call.integers("output_size");
  call.require("C2", target.size() == spatial_rank, target.all_within(0, kMaxSize));
  if (!call.require("C1", x.rank().within(spatial_rank + 1, spatial_rank + 2))) return;
  const std::int64_t first = x.size() - trailing - spatial_rank;
  call.require("C3", x.from(first).before(spatial_rank).all_positive());
  call.require("C4", target.all_within(1, INT32_MAX), x.all_positive());
  call.output("y", x.before(first) + target + x.from(first + spatial_rank), x.dtype());
}

void adaptive_avg_pool2d(Call& call) {
  const Operand& x = call.input("x");
  if (x.format() != Format::ncl && !agrees(x, Layout("NCHW"))) return call.unspecified();
  adaptive_avg_pool(call, 2, 0);
}

void adaptive_avg_pool3d(Call& call) {
  const std::string_view name = call.text("data_format");
  // Only the golden script gives the empty string a meaning.
  if (name.empty()) return call.unspecified();
  if (!call.require("C5", is_one_of(name, {"NDHWC", "NCDHW"}))) return;
  if (!agrees(call.input("x"), Layout(name))) return call.unspecified();
  adaptive_avg_pool(call, 3, name == "NDHWC" ? 1 : 0);
}

constexpr Clause kImage = semantic("C1", "x is an image with channels, with or without a batch");
constexpr Clause kTarget = semantic("C2", "output_size has an entry for each spatial axis, none negative");
constexpr Clause kWindows = semantic("C3", "The spatial dims of x are at least 1");
constexpr Clause kSizes =
    device("C4", "The target sizes are at least 1 and fit in int32, and x is not empty");

const Family kAdaptiveAvgPool2d{
    .operators = {"AdaptiveAvgPool2d(x: {float32 float16 bfloat16}, output_size: [int]) -> y"},
    .constraints = {kImage, kTarget, kWindows, kSizes},
    .rule = adaptive_avg_pool2d,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float32[2,3,5,6]@NCHW, output_size=[2,4])", "(x=float16[3,5,6]@NCL, output_size=[7,1])",
                 "(x=bfloat16[2,3,5,6], output_size=[1,1])"},
};

const Family kAdaptiveAvgPool3d{
    .operators = {"AdaptiveAvgPool3d(x: {float32 float16 bfloat16}, output_size: [int], "
                  "data_format: string = \"NDHWC\") -> y"},
    .constraints = {kImage, kTarget, kWindows, kSizes, semantic("C5", "data_format is NDHWC or NCDHW")},
    .rule = adaptive_avg_pool3d,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float32[2,4,5,6,3]@NDHWC, output_size=[2,1,4])",
            "(x=float16[2,3,4,5,6]@NCDHW, output_size=[2,7,4], data_format=\"NCDHW\")",
            "(x=bfloat16[3,4,5,6], output_size=[2,1,4], data_format=\"NCDHW\")",
            "(x=float32[4,5,6,3], output_size=[1,2,2])",
        },
};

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
