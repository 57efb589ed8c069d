// Summing sliding blocks back into an image.
#include "reference/models/vision.h"

namespace infercheck::reference::vision::fold {
namespace {

Dims pair_of(Call& call, Name attribute, std::int64_t least) {
  const Dims values = call.integers(attribute);
  // PyTorch lets one value stand for both.
  if (values.size() == 1) call.unspecified();
  insist(call, "C3", both(values.size() == 2, values.all_within(least, kMaxSize)));
  return values;
}

void columns_to_image(Call& call) {
  const Operand& x = call.input("x");
  // PyTorch takes columns without a batch.
  if (x.format() != Format::nd || x.rank() == 2) return call.unspecified();
  insist(call, "C1", x.rank() == 3);
  const Dims sizes = read_sizes(call, "C2", call.input("output_size"), 2);
  const Dims pads = pair_of(call, "padding", 0);
  const Window window{.kernel = read_sizes(call, "C2", call.input("kernel_size"), 2),
                      .strides = pair_of(call, "stride", 1),
                      .dilations = pair_of(call, "dilation", 1),
                      .pads = {pads[0], pads[0], pads[1], pads[1]}};
  const Dim block = window.kernel.product();
  call.require("C4", x[1].multiple_of(block));
  insist(call, "C5", both(window.travel(sizes[0], 0) >= 0, window.travel(sizes[1], 1) >= 0));
  call.require("C5", x[2] == window.counts(sizes, Rounding::down).product());
  limit_dims(call,
             x + sizes + window.kernel + window.strides + window.dilations + Dims{pads[0] + 1, pads[1] + 1});
  call.output("y", Dims{x[0], x[1] / block} + sizes, x.dtype());
}

/// Source: ops-cv's proto and README of Col2ImV2; torch.nn.functional.fold.
const Family kColumnsToImage{
    .operators = {"Col2ImV2(x: {float16 float32}, output_size: const {int32}, kernel_size: const {int32}, "
                  "dilation: [int], padding: [int], stride: [int]) -> y"},
    .constraints = {semantic("C1", "x has 3 dims"),
                    semantic("C2", "output_size and kernel_size each hold two positive sizes"),
                    semantic("C3", "dilation and stride are positive pairs, and padding is a pair from 0"),
                    semantic("C4", "Dim 1 of x is a multiple of the kernel's area"),
                    semantic("C5", "The window fits, and x has a column for each of its places"), kFormats,
                    device("L2", "x is not empty, and its dims and the window's numbers are within 2^20")},
    .rule = columns_to_image,
    .examples = {"(x=float32[2,18,12], output_size=int32[2]{4,6}, kernel_size=int32[2]{2,3}, dilation=[1,1], "
                 "padding=[0,0], stride=[1,1])",
                 "(x=float16[3,4,4], output_size=int32[2]{3,5}, kernel_size=int32[2]{2,1}, dilation=[2,1], "
                 "padding=[1,0], stride=[2,3])",
                 "(x=float32[1,2,1], output_size=int32[2]{1,1}, kernel_size=int32[2]{1,1}, dilation=[1,1], "
                 "padding=[0,0], stride=[1,1])"},
};

}  // namespace
}  // namespace infercheck::reference::vision::fold
