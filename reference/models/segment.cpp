// Segments: rows of the data are reduced into the rows of the result that their ids name.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/segment.cases, unsorted_segment.cases and segment_gradient.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

/// The rule of them all: `segments` takes the place of the data's first `reduced` dims.
void output_segments(Call& call, Dim segments, std::int64_t reduced) {
  const Operand& x = call.input(0);
  const Dims y = Dims{segments} + x.from(reduced);
  call.require("C4", x.rank() <= kKernelRank, x.all_positive(), call.input(1).all_positive(), segments >= 1,
               x.format() == Format::nd, call.input(1).format() == Format::nd);
  call.output(0, y, x.dtype());
}

/// The number of segments that an input states.
Dim stated_count(Call& call, const Operand& input) {
  const Dim count = single_value(call, "C3", input);
  insist(call, "C3", count >= 0);
  return count;
}

/// The number of segments up to the last of a vector of ids.
Dim sorted_count(Call& call, const Operand& ids) {
  call.require("C3", true);
  if (ids[0] == 0) return 0;
  if (!ids.constant()) return Dim::unknown(1);
  Dim last = 0;
  for (const Dim id : ids.values()) {
    insist(call, "C3", id >= last);
    last = id;
  }
  return last + 1;
}

/// Inference need not read row numbers, so one out of range is a reason to refuse but no duty.
Condition names_rows(const Operand& numbers, Dim rows) {
  return numbers.constant() ? numbers.values().all_within(0, rows - 1) : true;
}

void require_pairs(Call& call) {
  const Operand& indices = call.input("indices");
  const Operand& ids = call.input("segment_ids");
  insist(call, "C1", call.input(0).rank() >= 1);
  insist(call, "C2", both(indices.rank() == 1, ids.rank() == 1));
  insist(call, "C2", indices == ids);
}

void sorted_segments(Call& call) {
  const Operand& x = call.input("x");
  const Operand& ids = call.input("segment_ids");
  insist(call, "C1", x.rank() >= 1);
  insist(call, "C2", ids.rank() == 1);
  insist(call, "C2", ids[0] == x[0]);
  output_segments(call, sorted_count(call, ids), 1);
}

void sparse_segments(Call& call) {
  require_pairs(call);
  call.require("C5", names_rows(call.input("indices"), call.input("x")[0]));
  output_segments(call, sorted_count(call, call.input("segment_ids")), 1);
}

void sparse_segments_gradient(Call& call) {
  const Operand& output_dim0 = call.input("output_dim0");
  require_pairs(call);
  const Dim rows = stated_count(call, output_dim0);
  call.require("C5", output_dim0.rank() == 0, names_rows(call.input("indices"), rows),
               names_rows(call.input("segment_ids"), call.input(0)[0]));
  output_segments(call, rows, 1);
}

void unsorted_segments(Call& call) {
  const Operand& x = call.input("x");
  const Operand& ids = call.input("segment_ids");
  const Dim segments = stated_count(call, call.input("num_segments"));
  insist(call, "C2", ids.rank() <= x.rank());
  call.require("C2", ids == x.before(ids.size()));
  call.require("C5", ids.rank() >= 1, names_rows(ids, segments));
  output_segments(call, segments, ids.size());
}

void unsorted_segment_sum(Call& call) {
  // It is deprecated, and nothing says what it did.
  if (call.integer("is_preprocessed") != 0) return call.unspecified();
  unsorted_segments(call);
}

/// These operators declare more dtypes than their kernels have, and a rule by role gets the limit for that.
template <void (*kRule)(Call&)>
void with_listed_dtypes(Call& call, const Roles& /*roles*/) {
  kRule(call);
}

constexpr Clause kRows = semantic("C1", "The data is not a scalar");
constexpr Clause kPairs = semantic("C2", "indices and segment_ids are vectors of one length");
constexpr Clause kSorted = semantic("C3", "segment_ids never decrease, and none is negative");
constexpr Clause kUsableSegments = device(
    "C4", "The data has at most 8 dims, it and its indices have the format ND, and no tensor is empty");

const Family kSegmentSum{
    .operators = {"SegmentSum(x, segment_ids: const {int32 int64}) -> y"},
    .constraints = {kRows, semantic("C2", "segment_ids is a vector with an id for each row of x"), kSorted,
                    kUsableSegments},
    .rule_by_role = with_listed_dtypes<sorted_segments>,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[4,5], segment_ids=int32[4]{0,0,1,2})",
                 "(x=float32[3], segment_ids=int64[3]{1,1,6})",
                 "(x=int32[2,3,4], segment_ids=int64[2]{0,4})"},
};

const Family kSparseSegments{
    .operators = {"SparseSegmentSum(x, indices: {int32 int64}, segment_ids: const {int32 int64}) -> y",
                  "SparseSegmentMean(x: {float32 float64 float16 bfloat16}, indices: {int32 int64}, "
                  "segment_ids: const {int32 int64}) -> y"},
    .constraints = {kRows, kPairs, kSorted, kUsableSegments, device("C5", "Constant indices name rows of x")},
    .rule_by_role = with_listed_dtypes<sparse_segments>,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[6,5], indices=int32[4], segment_ids=int32[4]{0,0,1,2})",
                 "(x=float32[2], indices=int64[3], segment_ids=int64[3]{1,1,6})",
                 "(x=float32[7,3,4], indices=int32[2], segment_ids=int64[2]{0,4})"},
};

const Family kSparseSegmentGradients{
    .operators = {"SparseSegmentSumGrad(grad: {float32 float64 float16 bfloat16}, indices: {int32 int64}, "
                  "segment_ids: {int32 int64}, output_dim0: const {int32}) -> output",
                  "SparseSegmentMeanGrad(x: {float32 float64 float16 bfloat16}, indices: {int32 int64}, "
                  "segment_ids: {int32 int64}, output_dim0: const {int32}) -> y"},
    .constraints = {kRows, kPairs, semantic("C3", "output_dim0 holds one size, as [] or [1]"),
                    kUsableSegments,
                    device("C5",
                           "output_dim0 is a scalar, and constant indices and segment_ids name rows of the "
                           "result and of the gradient")},
    .rule_by_role = with_listed_dtypes<sparse_segments_gradient>,
    .identities = {"unknown-rank($0)"},
    .examples = {"($0=float16[3,5], indices=int32[4], segment_ids=int32[4], output_dim0=int32[]{6})",
                 "($0=float32[7], indices=int32[3], segment_ids=int32[3], output_dim0=int32[]{2})",
                 "($0=float32[5,3,4], indices=int64[2], segment_ids=int64[2], output_dim0=int32[]{7})"},
};

const Family kUnsortedSegments{
    .operators =
        {"UnsortedSegmentMax(x, segment_ids: {int32 int64}, num_segments: const {int32 int64}) -> y",
         "UnsortedSegmentMin(x, segment_ids: {int32 int64}, num_segments: const {int32 int64}) -> y",
         "UnsortedSegmentProd(x, segment_ids: {int32 int64}, num_segments: const {int32 int64}) -> y"},
    .constraints = {semantic("C2", "The shape of x starts with that of segment_ids"),
                    semantic("C3", "num_segments holds one size, as [] or [1]"), kUsableSegments,
                    device("C5",
                           "segment_ids is not a scalar, and if constant is from 0 to num_segments - 1")},
    .rule_by_role = with_listed_dtypes<unsorted_segments>,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[4,5], segment_ids=int32[4], num_segments=int32[1]{3})",
                 "(x=float32[2,3,4], segment_ids=int64[2,3], num_segments=int64[]{5})",
                 "(x=int32[6], segment_ids=int32[6], num_segments=int64[1]{2})"},
};

const Family kUnsortedSegmentSum{
    .operators = {"UnsortedSegmentSum(x, segment_ids: {int32 int64}, num_segments: const {int32 int64}, "
                  "is_preprocessed: bool = false, check_ids: bool = false) -> y"},
    .constraints = kUnsortedSegments.constraints,
    .rule_by_role = with_listed_dtypes<unsorted_segment_sum>,
    .identities = kUnsortedSegments.identities,
    .examples = kUnsortedSegments.examples,
};

}  // namespace
}  // namespace infercheck::reference
