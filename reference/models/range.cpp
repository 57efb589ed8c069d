// The length of an arithmetic sequence.
// Source: the operator's README and REG_OP comment in ops-math. Checked against PyTorch or NumPy in
// corpus/oracle/range.cases.
#include <array>
#include <cmath>

#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

using Bounds = std::array<const Operand*, 3>;

Dim count_integers(Call& call, const Bounds& inputs, bool closed) {
  const Dim distance = inputs[1]->values()[0] - inputs[0]->values()[0];
  const Dim delta = inputs[2]->values()[0];
  insist(call, "C2", delta != 0);
  const bool rising = static_cast<bool>(delta > 0);
  const Dim span = rising ? distance : -distance;
  const Dim step = rising ? delta : -delta;
  insist(call, "C3", span >= 0);
  return closed ? span / step + 1 : ceil_div(span, step);
}

/// What a floating-point dtype holds without losing digits. Wider dtypes may be computed as float32.
struct Precision {
  int digits;
  /// Magnitudes outside these round to a subnormal or to infinity.
  double smallest, largest;

  bool in_range(double value) const {
    return value == 0 || (smallest <= std::abs(value) && std::abs(value) <= largest);
  }
  bool holds(double value) const {
    int exponent = 0;
    const double significand = std::ldexp(std::frexp(value, &exponent), digits);
    return significand == std::trunc(significand);
  }
};

Precision precision_of(const Bounds& inputs, DType result) {
  Precision least{24, 0x1p-126, 0x1p127};
  for (const DType dtype : {inputs[0]->dtype(), inputs[1]->dtype(), inputs[2]->dtype(), result}) {
    if (dtype == DType::float16) least = {std::min(least.digits, 11), 0x1p-14, 65519};
    if (dtype == DType::bfloat16) least.digits = 8;
  }
  return least;
}

double real_value(const Operand& input) {
  return input.reals().empty() ? static_cast<double>(input.values()[0].each()) : input.reals()[0];
}

/// A count that depends on how the arithmetic is rounded is unspecified.
Dim count_reals(Call& call, const Bounds& inputs, bool closed) {
  const double start = real_value(*inputs[0]);
  const double limit = real_value(*inputs[1]);
  const double delta = real_value(*inputs[2]);
  insist(call, "C2", delta != 0);
  const DType result = call.preset("y");
  for (const double value : {start, limit, delta}) {
    // For an integer y, the bounds may be rounded before the elements are counted, or after.
    if (kIntegerDTypes.contains(result) && value != std::trunc(value)) call.unspecified();
  }
  const double steps = (limit - start) / delta;
  const Precision precision = precision_of(inputs, result);
  bool exact = true;
  for (const double value : {start, limit, delta, limit - start, steps}) {
    if (!precision.in_range(value)) call.unspecified();
    exact = exact && precision.holds(value);
  }
  const double scale = (std::abs(start) + std::abs(limit)) / std::abs(delta);
  const double error = exact ? 0 : std::ldexp(scale, 2 - precision.digits);
  insist(call, "C3", steps + error >= 0);
  const auto count = [&](double quotient) { return closed ? std::floor(quotient) + 1 : std::ceil(quotient); };
  if (count(steps - error) == count(steps + error) && std::abs(steps) < 0x1p62) {
    return static_cast<std::int64_t>(count(steps));
  }
  call.unspecified();
  return 0;
}

void range(Call& call) {
  const Bounds inputs{&call.input("start"), &call.input("limit"), &call.input("delta")};
  const DType dtype = inputs[0]->dtype();
  bool one_dtype = true;
  bool constant = true;
  for (const Operand* input : inputs) {
    insist(call, "C1", input->rank() <= 1);
    if (!call.require("C1", input->product() == 1)) return;
    one_dtype = one_dtype && input->dtype() == dtype;
    constant = constant && input->constant();
  }
  call.require("C4", one_dtype);
  const bool closed = call.integer("is_closed") != 0;
  Dim count = Dim::unknown();
  if (one_dtype && kIntegerDTypes.contains(dtype) && kIntegerDTypes.contains(call.preset("y"))) {
    count = count_integers(call, inputs, closed);
  } else if (constant) {
    count = count_reals(call, inputs, closed);
  }
  // Some chips give float32 for float64.
  if (one_dtype && dtype == DType::float64) return call.output("y", {count});
  call.output("y", {count}, one_dtype ? dtype : DType::float32);
}

const Family kRange{
    .operators =
        {"Range(start: const {float16 bfloat16 float32 float64 int32 int64}, "
         "limit: const {float16 bfloat16 float32 float64 int32 int64}, "
         "delta: const {float16 bfloat16 float32 float64 int32 int64}, is_closed: bool = false) -> y"},
    .constraints = {semantic("C1", "start, limit and delta are one value each, as [] or [1]"),
                    semantic("C2", "delta is not 0"), semantic("C3", "delta leads from start towards limit"),
                    device("C4", "start, limit and delta have one dtype")},
    .rule = range,
    .examples = {"(start=int32[]{1}, limit=int32[]{8}, delta=int32[]{2})",
                 "(start=int64[1]{5}, limit=int64[1]{-1}, delta=int64[1]{-3}, is_closed=true)",
                 "(start=float32[]{0.5}, limit=float32[]{4}, delta=float32[]{0.25})"},
};

}  // namespace
}  // namespace infercheck::reference
