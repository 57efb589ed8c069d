// Taking a range of each axis, by its size or by its bounds and step.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/slicing.cases.
#include <bit>

#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

/// A list that is no vector is invalid whatever else is unspecified, so that is settled first.
const Operand& sliced_input(Call& call, std::initializer_list<Name> lists) {
  for (const Name list : lists) call.require("C1", call.input(list).rank() <= 1);
  const Operand& x = call.input("x");
  if (x.rank() == 0) call.unspecified();
  call.require("C4", x.rank() <= kKernelRank);
  return x;
}

void slice(Call& call) {
  const Operand& x = sliced_input(call, {"offsets", "size"});
  const Dims offsets = vector_values(call, "C1", call.input("offsets"));
  const Dims sizes = vector_values(call, "C1", call.input("size"));
  insist(call, "C1", both(offsets.rank() == x.rank(), sizes.rank() == x.rank()));
  Dims y = sizes;
  for (std::int64_t axis = 0; axis < x.size(); ++axis) {
    const Dim rest = x[axis] - offsets[axis];
    call.require("C3", sizes[axis] != -1);
    if (sizes[axis].known() == -1) y = y.with(axis, rest);
    call.require("C2", offsets[axis] >= 0, y[axis].within(0, rest));
  }
  call.output("y", y, x.dtype());
}

Dim any_part_of(Dim size) { return Dims{0, size}.any(); }

/// Python's `begin:end:step`. A bound that is left out is the end of the axis.
struct Stride {
  std::optional<Dim> begin, end;
  Dim step = 1;
};

Dim length_of(const Stride& stride, Dim size) {
  const std::optional<std::int64_t> step = stride.step.known();
  if (!step) return any_part_of(size);
  const bool forwards = *step > 0;
  const std::optional<std::int64_t> begin = stride.begin.value_or(forwards ? 0 : INT64_MAX).known();
  const std::optional<std::int64_t> end = stride.end.value_or(forwards ? INT64_MAX : INT64_MIN).known();
  if (!begin || !end) return any_part_of(size);
  const Dim lowest = forwards ? 0 : -1;
  const auto place = [&](std::int64_t bound) {
    return min(max(bound < 0 ? size + bound : bound, lowest), size + lowest);
  };
  const Dim distance = forwards ? place(*end) - place(*begin) : place(*begin) - place(*end);
  return ceil_div(max(distance, 0), max(stride.step, -stride.step));
}

/// Bit i of each says how to read entry i of begin, end and strides.
struct Masks {
  std::uint64_t begin, end, ellipsis, new_axis, shrink;

  /// The documentation gives no meaning to a bit with no entry, or to bits that contradict each other.
  bool are_documented(std::int64_t entries) const {
    return (begin | end | ellipsis | new_axis | shrink) >> entries == 0 && (ellipsis & new_axis) == 0 &&
           (shrink & (ellipsis | new_axis | begin)) == 0;
  }
};

Masks read_masks(const Call& call) {
  const auto bits = [&](Name name) { return static_cast<std::uint64_t>(call.integer(name)); };
  return {bits("begin_mask"), bits("end_mask"), bits("ellipsis_mask"), bits("new_axis_mask"),
          bits("shrink_axis_mask")};
}

void strided_slice(Call& call) {
  const Operand& x = sliced_input(call, {"begin", "end", "strides"});
  const Dims begin = vector_values(call, "C1", call.input("begin"));
  const Dims end = vector_values(call, "C1", call.input("end"));
  const Dims strides = vector_values(call, "C1", call.input("strides"));
  insist(call, "C1", both(begin.rank() == end.rank(), begin.rank() == strides.rank()));
  if (!begin.rank().within(1, kHighestRank)) return call.unspecified();
  const std::int64_t entries = begin.size();
  const Masks masks = read_masks(call);
  if (!masks.are_documented(entries)) return call.unspecified();
  const std::int64_t indexed = entries - std::popcount(masks.ellipsis | masks.new_axis);
  insist(call, "C3", both(std::popcount(masks.ellipsis) <= 1, indexed <= x.rank()));

  Dims y;
  Dims rest = x;
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    const auto has = [&](std::uint64_t mask) { return (mask >> entry & 1) != 0; };
    const Dim step = strides[entry];
    if (has(masks.ellipsis | masks.new_axis)) {
      if (step.known() == 0) call.unspecified();
      const std::int64_t skipped = has(masks.ellipsis) ? x.size() - indexed : 0;
      y = y + (has(masks.new_axis) ? Dims{1} : rest.before(skipped));
      rest = rest.from(skipped);
      continue;
    }
    insist(call, "C2", step != 0);
    if (has(masks.shrink)) {
      if ((step < 0).certain()) call.unspecified();
      call.require("C5", -rest[0] <= begin[entry], begin[entry] < rest[0]);
    } else {
      const auto bound = [&](std::uint64_t mask, Dim given) {
        return has(mask) ? std::nullopt : std::optional(given);
      };
      y = y +
          Dims{length_of({bound(masks.begin, begin[entry]), bound(masks.end, end[entry]), step}, rest[0])};
    }
    rest = rest.from(1);
  }
  call.require("C6", y.rank() + rest.rank() <= kKernelRank);
  call.output("y", y + rest, x.dtype());
}

/// An entry of a list that may be absent or stop short, where it has a default.
Dim entry_or(const Operand& list, std::int64_t index, Dim fallback) {
  if (!list.present() || (list.values().rank() <= index).certain()) return fallback;
  return list.constant() ? list.values()[index] : Dim::unknown(INT64_MIN, INT64_MAX);
}

Dim length_on_listed_axis(Call& call, std::int64_t entry, Dim size) {
  const Dim begin = entry_or(call.input("begin"), entry, 0);
  const Dim step = entry_or(call.input("strides"), entry, 1);
  insist(call, "C2", step != 0);
  // Going backwards from before the start, ONNX takes one element and NumPy none.
  if (both(step < 0, begin + size < 0).certain()) call.unspecified();
  return length_of({begin, entry_or(call.input("end"), entry, kMaxSize), step}, size);
}

void slice_listed_axes(Call& call) {
  const Operand& x = sliced_input(call, {"begin", "end", "axes", "strides"});
  const Operand& axes = call.input("axes");
  const Dim count = axes.present() ? vector_values(call, "C1", axes).rank() : x.rank();
  if (!count.within(1, x.rank())) return call.unspecified();
  for (const Operand* list : {&call.input("begin"), &call.input("end"), &call.input("strides")}) {
    if (list->present()) insist(call, "C1", vector_values(call, "C1", *list).rank() <= count);
  }
  Dims y = x;
  if (axes.present() && !axes.constant()) {
    for (std::int64_t axis = 0; axis < x.size(); ++axis) y = y.with(axis, any_part_of(x[axis]));
    return call.output("y", y, x.dtype());
  }
  if (axes.present() && axis_set(call, "C3", axes.values(), x.rank()).has_repeats) call.unspecified();
  for (std::int64_t entry = 0; entry < count.each(); ++entry) {
    const std::int64_t axis = axes.present() ? axes.values()[entry].each() : entry;
    y = y.with(axis, length_on_listed_axis(call, entry, x[axis]));
  }
  call.output("y", y, x.dtype());
}

constexpr Clause kNoZeroStride = semantic("C2", "No stride is 0");
constexpr Clause kSlicedRank = device("C4", "x has rank 8 at most");

const Family kSlice{
    .operators = {"Slice(x, offsets: const {int32 int64}, size: const {int32 int64}) -> y"},
    .constraints = {semantic("C1", "offsets and size are vectors with an entry for each axis of x"),
                    semantic("C2", "0 <= offset <= offset + size <= the axis, where size -1 takes the rest"),
                    device("C3", "No size is -1"), kSlicedRank},
    .rule = slice,
    .examples = {"(x=float16[4,5], offsets=int32[2]{1,0}, size=int32[2]{2,3})",
                 "(x=float32[3,4,5], offsets=int64[3]{0,1,2}, size=int64[3]{3,2,1})",
                 "(x=float32[4], offsets=int64[1]{1}, size=int64[1]{2})"},
};

const Family kStridedSlice{
    .operators = {"StridedSlice(x, begin: const {int32 int64}, end: const {int32 int64}, "
                  "strides: const {int32 int64}, begin_mask: int = 0, end_mask: int = 0, "
                  "ellipsis_mask: int = 0, new_axis_mask: int = 0, shrink_axis_mask: int = 0) -> y"},
    .constraints = {semantic("C1", "begin, end and strides are vectors of one length"), kNoZeroStride,
                    semantic("C3", "There is at most one ellipsis, and no more indices than x has axes"),
                    kSlicedRank, semantic("C5", "The index of a shrunk axis is in range"),
                    device("C6", "y has rank 8 at most")},
    .rule = strided_slice,
    .identities = {"unknown-rank(x)"},
    .examples =
        {"(x=float16[4,5], begin=int32[2]{1,0}, end=int32[2]{3,-1}, strides=int32[2]{1,2})",
         "(x=float32[5,3], begin=int64[1]{-1}, end=int64[1]{0}, strides=int64[1]{-2})",
         "(x=float32[4,5], begin=int64[1]{1}, end=int64[1]{3}, strides=int64[1]{1}, begin_mask=1)",
         "(x=float32[4,5], begin=int64[2]{1,1}, end=int64[2]{3,3}, strides=int64[2]{1,1}, end_mask=2)",
         "(x=fp32[3,4,5], begin=int64[2]{0,1}, end=int64[2]{0,3}, strides=int64[2]{1,1}, ellipsis_mask=1)",
         "(x=float32[4,3], begin=int32[2]{0,1}, end=int32[2]{0,3}, strides=int32[2]{1,1}, new_axis_mask=1)",
         "(x=float32[3,4], begin=int64[1]{1}, end=int64[1]{2}, strides=int64[1]{1}, shrink_axis_mask=1)"},
};

const Family kStridedSliceV3{
    .operators = {"StridedSliceV3(x, begin: const {int32 int64}, end: const {int32 int64}, "
                  "axes: optional const {int32 int64}, strides: optional const {int32 int64}) -> y"},
    .constraints = {semantic("C1", "The lists are vectors, with no more entries than there are sliced axes"),
                    kNoZeroStride, semantic("C3", "Each of the axes is in [-r, r), for x of rank r"),
                    kSlicedRank},
    .rule = slice_listed_axes,
    .identities = {"axis-alias(x, axes)", "unknown-rank(x)"},
    .examples = {"(x=float16[4,5], begin=int32[2]{1,0}, end=int32[2]{3,-1})",
                 "(x=float32[3,4,5], begin=int64[1]{1}, end=int64[1]{9}, axes=int64[1]{-1})",
                 "(x=float32[3,4,5], begin=int64[2]{0,-1}, end=int64[2]{5,0}, axes=int64[2]{2,1}, "
                 "strides=int64[2]{2,-1})"},
};

}  // namespace
}  // namespace infercheck::reference
