// Adding a margin to both ends of each axis. A negative margin crops.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/padding.cases.
#include <cctype>

#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

enum class Border { constant, edge, reflect, symmetric, circular };

constexpr std::string_view kBorderNames[] = {"constant", "edge", "reflect", "symmetric", "circular"};
constexpr DTypeSet kPackedInPairs{DType::float4_e2m1, DType::float4_e1m2};
constexpr DTypeSet kNeverCropped{DType::hifloat8,    DType::float8_e5m2, DType::float8_e4m3fn,
                                 DType::float8_e8m0, DType::float4_e2m1, DType::float4_e1m2};

/// The documentation of each operator spells the modes in both letter cases.
std::optional<Border> border_named(std::string_view mode) {
  const auto same_letter = [](unsigned char a, char b) { return std::tolower(a) == b; };
  for (std::size_t index = 0; index < std::size(kBorderNames); ++index) {
    const std::string_view name = kBorderNames[index];
    if (std::equal(mode.begin(), mode.end(), name.begin(), name.end(), same_letter)) {
      return static_cast<Border>(index);
    }
  }
  return std::nullopt;
}

/// Whether an axis of this size has the elements that the margin copies.
Condition can_fill(Border border, Dim margin, Dim size) {
  if (border == Border::constant) return true;
  if (border == Border::edge) return either(margin <= 0, size >= 1);
  return border == Border::reflect ? either(margin <= 0, margin < size) : margin <= size;
}

/// The margins lie flat or in a matrix: in pairs, or else all the leading ones first.
Dims read_margins(Call& call, bool in_pairs) {
  const Operand& x = call.input("x");
  const Operand& paddings = call.input("paddings");
  if (x.rank() == 0 || !paddings.rank().within(1, 2)) call.unspecified();
  insist(call, "C1", paddings.product() == 2 * x.size());
  if (paddings.rank() == 2 && paddings[in_pairs ? 1 : 0] != 2) call.unspecified();
  return paddings.values();
}

Dims pad_with(Call& call, Border border, bool in_pairs) {
  const Operand& x = call.input("x");
  call.require("C3", x.rank() <= kKernelRank);
  const Dims margins = read_margins(call, in_pairs);
  Dims y = x;
  for (std::int64_t axis = 0; axis < x.size(); ++axis) {
    const Dim before = margins[in_pairs ? 2 * axis : axis];
    const Dim after = margins[in_pairs ? 2 * axis + 1 : x.size() + axis];
    y = y.with(axis, x[axis] + before + after);
    for (const Dim margin : {before, after}) {
      call.require("C4", either(!kNeverCropped.contains(x.dtype()), margin >= 0),
                   either(!kPackedInPairs.contains(x.dtype()), margin.multiple_of(2)));
      call.require("C2", margin >= -x[axis], y[axis] >= 0);
      if (border != Border::constant) call.require("C5", can_fill(border, margin, x[axis]));
    }
  }
  if (border != Border::constant) call.require("C6", x.all_positive());
  call.output("y", y, x.dtype());
  return margins;
}

void pad(Call& call) {
  const Dims margins = pad_with(call, Border::constant, true);
  call.require("C5", call.input("paddings").rank() == 2, margins.all_within(0, kMaxSize));
}

void pad_v3(Call& call) {
  const std::string_view mode = call.text("mode");
  const std::optional<Border> border = border_named(mode);
  if (!call.require("C7", border.has_value()) || !border) return;
  const Operand& constant = call.input("constant_values");
  call.require("C8", mode == kBorderNames[static_cast<std::size_t>(*border)]);
  call.require("C9", !constant.present() || constant.dtype() == call.input("x").dtype());
  call.require("C10", border != Border::symmetric && border != Border::circular);
  pad_with(call, *border, call.integer("paddings_contiguous") != 0);
}

void mirror_pad(Call& call) {
  const std::string_view mode = call.text("mode");
  const Border border = border_named(mode).value_or(Border::constant);
  if (!call.require("C7", border == Border::reflect || border == Border::symmetric)) return;
  call.require("C8", mode == "REFLECT" || mode == "SYMMETRIC", call.input("paddings").rank() == 2);
  pad_with(call, border, true);
}

constexpr Clause kTwoMargins = semantic("C1", "paddings has two entries for each axis of x");
constexpr Clause kCropFits = semantic("C2", "Negative margins crop no more than the axis has");
constexpr Clause kPaddedRank = device("C3", "x has rank 8 at most");
constexpr Clause kNarrowFloats =
    device("C4", "Margins are not negative for 8-bit and 4-bit floats, and are even for 4-bit ones");
constexpr Clause kMarginFits =
    semantic("C5", "The axis has the elements that a margin copies; reflecting skips the border");
constexpr Clause kCopiesFromSomething = device("C6", "x is not empty when margins copy from it");

const Family kPad{
    .operators = {"Pad(x, paddings: const {int32 int64}) -> y"},
    .constraints = {kTwoMargins, kCropFits, kPaddedRank, kNarrowFloats,
                    device("C5", "paddings is a matrix with no negative entry")},
    .rule = pad,
    .examples = {"(x=float16[2,3], paddings=int32[2,2]{1,0,2,3})", "(x=float32[4], paddings=int64[1,2]{1,2})",
                 "(x=float32[2,3,4], paddings=int64[3,2]{0,0,1,1,0,2})"},
};

const Family kPadV3{
    .operators = {R"(PadV3(x, paddings: const {int32 int64}, constant_values: optional, )"
                  R"(mode: string = "constant", paddings_contiguous: bool = true) -> y)"},
    .constraints = {kTwoMargins, kCropFits, kPaddedRank, kNarrowFloats, kMarginFits, kCopiesFromSomething,
                    semantic("C7", "mode is constant, edge, reflect, symmetric or circular"),
                    device("C8", "mode is in lower case"), device("C9", "constant_values has the dtype of x"),
                    device("C10", "On Atlas A2 and A3, mode is not symmetric or circular", kAtlasA2A3)},
    .rule = pad_v3,
    .examples = {"(x=float16[2,3], paddings=int32[2,2]{1,0,2,3}, constant_values=float16[])",
                 "(x=float32[2,3], paddings=int64[4]{1,-1,2,3}, paddings_contiguous=false)",
                 "(x=float32[4], paddings=int64[2]{1,2}) on Ascend910B",
                 R"((x=float32[2,3], paddings=int64[4]{0,0,4,1}, mode="edge"))",
                 R"((x=float32[2,4], paddings=int32[2,2]{0,1,3,2}, mode="reflect"))",
                 R"((x=float32[4], paddings=int64[2]{4,1}, mode="symmetric"))",
                 R"((x=float32[4], paddings=int64[2]{1,2}, mode="circular"))"},
};

const Family kMirrorPad{
    .operators = {"MirrorPad(x, paddings: const {int32 int64}, mode: string) -> y"},
    .constraints = {kTwoMargins, kCropFits, kPaddedRank, kNarrowFloats, kMarginFits, kCopiesFromSomething,
                    semantic("C7", "mode is REFLECT or SYMMETRIC"),
                    device("C8", "mode is in upper case, and paddings is a matrix")},
    .rule = mirror_pad,
    .examples = {R"((x=float16[2,4], paddings=int32[2,2]{0,1,3,2}, mode="REFLECT"))",
                 R"((x=float32[4], paddings=int64[1,2]{4,1}, mode="SYMMETRIC"))"},
};

}  // namespace
}  // namespace infercheck::reference
