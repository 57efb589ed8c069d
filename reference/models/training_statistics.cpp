// The first stage of training a normalisation: the sum of x and of its squares, for each channel.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/training_statistics.cases and instance_statistics.cases.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

void output_sums(Call& call, Dims shape) {
  call.output("sum", shape, DType::float32);
  call.output("square_sum", shape, DType::float32);
}

void instance_sums(Call& call) {
  const Operand& x = call.input("x");
  const Format format = x.format();
  // No kernel is documented for these two, but the format says which axes are N and C.
  const bool channels_last = format == Format::nhwc || format == Format::ndhwc;
  if (channels_last && x.rank() != (format == Format::nhwc ? 4 : 5)) return call.unspecified();
  if (!channels_last && format != Format::nd && format != Format::nchw && format != Format::ncdhw)
    return call.unspecified();
  if (!call.require("C1", x.rank() >= 2)) return;
  call.require("C2", !channels_last,
               format == Format::nd ? x.rank() <= 8 : x.rank() == (format == Format::nchw ? 4 : 5));
  call.require("C3", x.all_positive());
  const Dims spatial = Dims::repeat(1, x.size() - 2);
  output_sums(call, channels_last ? x.before(1) + spatial + x.from(-1) : x.before(2) + spatial);
}

/// `first` and `last` are the two formats of `rank` dims, by where they have the channels.
std::optional<Dim> batch_sums(Call& call, Format first, Format last, std::int64_t rank) {
  const Operand& x = call.input("x");
  // No other format says where the channels are.
  if (x.format() != first && x.format() != last) call.unspecified();
  if (!call.require("C1", x.rank().within(x.format() == first ? 2 : rank, rank))) return std::nullopt;
  call.require("C2", x.rank() == rank);
  const Dim channels = x[x.format() == first ? 1 : -1];
  output_sums(call, {channels});
  return channels;
}

void batch_sums3d(Call& call) {
  const std::optional<Dim> channels = batch_sums(call, Format::ncdhw, Format::ndhwc, 5);
  if (channels) call.require("C3", either(*channels == 0, call.input("x").all_positive()));
}

const Family kInstanceSums{
    .operators = {"INTrainingReduceV2(x: {float16 float32}) -> sum, square_sum"},
    .constraints = {semantic("C1", "x has a batch and channels"),
                    device("C2",
                           "x has the channels second, and the rank of its format or as ND at most 8 dims"),
                    device("C3", "x is not empty")},
    .rule = instance_sums,
    .examples = {"(x=float16[2,3,4,5]@NCHW)", "(x=float32[2,3,4,5,6]@NCDHW)", "(x=float32[2,3,4])",
                 "(x=float16[2,3])"},
};

const Family kBatchSums{
    .operators = {"BNTrainingReduce(x: {float16 float32 bfloat16}) -> sum, square_sum"},
    .constraints = {semantic("C1", "x has 4 dims as NHWC, or 2 to 4 as NCHW"), device("C2", "x has 4 dims")},
    .rule = [](Call& call) { batch_sums(call, Format::nchw, Format::nhwc, 4); },
    .examples = {"(x=float16[2,3,4,5]@NCHW)", "(x=float32[2,4,5,3]@NHWC)"},
};

const Family kBatchSums3D{
    .operators = {"BN3DTrainingReduce(x: {float16 float32 bfloat16}) -> sum, square_sum"},
    .constraints = {semantic("C1", "x has 5 dims as NDHWC, or 2 to 5 as NCDHW"), device("C2", "x has 5 dims"),
                    device("C3", "x is empty only if it has no channels")},
    .rule = batch_sums3d,
    .examples = {"(x=float16[2,3,4,5,6]@NCDHW)", "(x=float32[2,4,5,6,3]@NDHWC)"},
};

}  // namespace
}  // namespace infercheck::reference
