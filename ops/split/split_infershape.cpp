#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kSplitDim = 0;
constexpr size_t kX = 1;
constexpr size_t kNumSplit = 0;

ge::graphStatus ReadParts(const gert::ExtendedKernelContext* context, int64_t& parts) {
  OPS_TRY(ReadAttribute(context, kNumSplit, "num_split", parts));
  OPS_REQUIRE(context, parts >= 1, "num_split is %s, but must be at least 1", parts);
  const size_t outputs = context->GetComputeNodeOutputNum();
  OPS_REQUIRE(context, static_cast<size_t>(parts) == outputs, "num_split is %s, but y has %s tensors", parts,
              outputs);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSplitShape(gert::InferShapeContext* context) {
  int64_t parts = 0;
  OPS_TRY(ReadParts(context, parts));
  Values split_dim("split_dim");
  OPS_TRY(split_dim.Read(context, kSplitDim));
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x));
  gert::Shape* first = context->GetOutputShape(0);
  OPS_REQUIRE_PRESENT(context, first, "output y[0]");

  const auto divide = [parts](Log log, Input ranked, size_t axis, gert::Shape& part) {
    part = *ranked.Shape();
    OPS_REQUIRE(log, Divide(part[axis], parts), "dim %s of %s must be a multiple of num_split, %s", axis,
                ranked, parts);
    return ge::GRAPH_SUCCESS;
  };
  OPS_TRY(OnEveryAxis(context, x, split_dim, *first, divide));
  for (size_t i = 1; i < static_cast<size_t>(parts); ++i) {
    gert::Shape* y = context->GetOutputShape(i);
    OPS_REQUIRE(context, y != nullptr, "output y[%s] is missing", i);
    *y = *first;
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSplitRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  std::optional<int64_t> axis;
  OPS_TRY(ReadFirstValue(context, kSplitDim, "split_dim", axis));
  const int64_t parts = *FindAttribute<int64_t>(context, kNumSplit);
  const Box y = CoverAxes(axis, x.Rank(), [&](size_t index) {
    Box part = x;
    part[index] = PartOf(x[index], parts);
    return part;
  });
  for (size_t i = 0; i < static_cast<size_t>(parts); ++i) OPS_TRY(SetRange(context, i, "y", y));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSplitDtype(gert::InferDataTypeContext* context) {
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
    OPS_TRY(CopyDtype(context, kX, "x", i, "y"));
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_INFERSHAPE(Split)
    .InferShape(InferSplitShape)
    .InferShapeRange(InferSplitRange)
    .InferDataType(InferSplitDtype)
    .InputsDataDependency({kSplitDim});

}  // namespace ops::rules
