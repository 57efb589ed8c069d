#include <algorithm>
#include <utility>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX1 = 0;
constexpr size_t kX2 = 1;
constexpr size_t kBias = 2;
constexpr size_t kAdjX1 = 0;
constexpr size_t kAdjX2 = 1;
constexpr size_t kY = 0;

constexpr size_t kMatrixRank = 2;

/// A batch of matrices, as it is multiplied.
struct Factor {
  Input input;
  bool is_transposed;

  int64_t Rows() const { return input[input.Rank() - (is_transposed ? 1 : 2)]; }
  int64_t Columns() const { return input[input.Rank() - (is_transposed ? 2 : 1)]; }
  /// Counted from the end, with 1 where it has no such axis.
  int64_t FromEnd(size_t i) const { return i <= input.Rank() ? input[input.Rank() - i] : 1; }
};

ge::graphStatus Multiply(Log log, Factor a, Factor b, gert::Shape& y) {
  OPS_REQUIRE(log, a.input.Rank() >= kMatrixRank && b.input.Rank() >= kMatrixRank,
              "%s and %s must both have rank 2 or more", a.input, b.input);
  int64_t inner = a.Columns();
  OPS_REQUIRE(log, Unify(inner, b.Rows()), "%s has %s columns and %s has %s rows, after adj_x1 and adj_x2",
              a.input, a.Columns(), b.input, b.Rows());
  const size_t rank = std::max(a.input.Rank(), b.input.Rank());
  y.SetDimNum(rank);
  y[rank - 2] = a.Rows();
  y[rank - 1] = b.Columns();
  for (size_t i = kMatrixRank + 1; i <= rank; ++i) {
    y[rank - i] = a.FromEnd(i);
    OPS_REQUIRE(log, Broadcast(y[rank - i], b.FromEnd(i)),
                "the batch dims of %s and %s do not broadcast: %s and %s differ, and neither is 1", a.input,
                b.input, a.FromEnd(i), b.FromEnd(i));
  }
  return ge::GRAPH_SUCCESS;
}

/// bias stretches to the product and never enlarges it, so a dim other than 1 fills in an unknown one.
ge::graphStatus AddBias(Log log, Input bias, gert::Shape& y) {
  if (!bias.IsPresent() || !bias.HasRank()) return ge::GRAPH_SUCCESS;
  bool fits = bias.Rank() <= y.GetDimNum();
  for (size_t axis = 0; fits && axis < bias.Rank(); ++axis) {
    fits = bias[axis] == 1 || Unify(y[y.GetDimNum() - bias.Rank() + axis], bias[axis]);
  }
  OPS_REQUIRE(log, fits, "%s does not stretch to the product, %s", bias, &y);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferBatchMatMulShape(gert::InferShapeContext* context) {
  const Input x1("x1", context->GetInputShape(kX1));
  OPS_TRY(ReadInput(context, x1));
  const Input x2("x2", context->GetInputShape(kX2));
  OPS_TRY(ReadInput(context, x2));
  const Input bias("bias", context->GetOptionalInputShape(kBias));
  if (bias.IsPresent()) OPS_TRY(ReadInput(context, bias));
  bool adj_x1 = false;
  OPS_TRY(ReadAttribute(context, kAdjX1, "adj_x1", adj_x1));
  bool adj_x2 = false;
  OPS_TRY(ReadAttribute(context, kAdjX2, "adj_x2", adj_x2));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");

  return AtEveryRank(context, x1, Together(x2, bias), *y, [&](Log outer_log, Input a, gert::Shape& outer) {
    return AtEveryRank(outer_log, x2, Together(a, bias), outer, [&](Log log, Input b, gert::Shape& product) {
      OPS_TRY(Multiply(log, {a, adj_x1}, {b, adj_x2}, product));
      return AddBias(log, bias, product);
    });
  });
}

/// The range of x1 or x2, as it is multiplied.
Box FactorRange(const gert::InferShapeRangeContext* context, size_t input, size_t adj) {
  Box x(context->GetInputShapeRange(input));
  if (*FindAttribute<bool>(context, adj)) std::swap(x[x.Rank() - 2], x[x.Rank() - 1]);
  return x;
}

ge::graphStatus InferBatchMatMulRange(gert::InferShapeRangeContext* context) {
  Box a = FactorRange(context, kX1, kAdjX1);
  Box b = FactorRange(context, kX2, kAdjX2);
  // With 1 in place of K, [..., M, 1] and [..., 1, N] broadcast to the product.
  a[a.Rank() - 1] = b[b.Rank() - 2] = Exactly(1);
  Box y = Broadcast(a, b);
  MatchStretched(y, Box(context->GetOptionalInputShapeRange(kBias)));
  return SetRange(context, kY, "y", y);
}

ge::graphStatus InferBatchMatMulDtype(gert::InferDataTypeContext* context) {
  return CopyDtype(context, kX1, "x1", kY, "y");
}

}  // namespace

IMPL_OP_INFERSHAPE(BatchMatMulV3)
    .InferShape(InferBatchMatMulShape)
    .InferShapeRange(InferBatchMatMulRange)
    .InferDataType(InferBatchMatMulDtype);

}  // namespace ops::rules
