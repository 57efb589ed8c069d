#include "law_case.h"

namespace infercheck {
namespace {

/// Faults that are easy to mistake for others, or to report where there is none.
std::vector<LawCase> severity_cases() {
  const Implementation copy{"y = x;"};
  const std::string with_mask =
      kUnaryPorts + ".OUTPUT(mask, TensorType({DT_INT8})).ATTR(dtype, Type, DT_FLOAT)";
  const std::string both = "y = x; *context->GetOutputShape(1) = x;";
  const std::string lists =
      ".DYNAMIC_INPUT(x, TensorType({DT_FLOAT})).DYNAMIC_OUTPUT(y, TensorType({DT_FLOAT}))";
  const std::string with_pads = kUnaryPorts + ".REQUIRED_ATTR(pads, ListInt)";
  const std::string read_pads = "const auto& pads = *context->GetAttrs()->GetListInt(0);\n";
  return {
      {"output_unused_in_one_mode",
       "well-formed warning",
       "Op",
       kUnaryPorts + ".OUTPUT(mask, TensorType({DT_INT8})).ATTR(masked, Bool, false)",
       {"y = x; if (*context->GetAttrs()->GetBool(0)) *context->GetOutputShape(1) = x;"},
       {both}},
      {"int32_overflow",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis +
        "const int size = std::min<int64_t>(x.GetDim(0), INT32_MAX);\n if (size > 0) y.SetDim(0, size + 1);"},
       copy},
      {"crash_in_a_debug_message",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {"OP_LOGD(context, \"%zu\", context->GetInputShape(1)->GetDimNum());\n y = x;"},
       copy},
      {"beside_a_misread_attribute",
       "sound error",
       "Op",
       kUnaryPorts + ".ATTR(keep, Bool, false)",
       {kNeedsAnAxis + "y = {x.GetDim(0) / 2, *context->GetAttrs()->GetAttrPointer<int64_t>(0) != 0};"},
       copy},
      {"dtype_never_set",
       "dtype error",
       "Op",
       with_mask,
       {both, dtype_function("c->GetInputDataType(0)")},
       {both, dtype_function("(c->SetOutputDataType(1, DT_INT8), c->GetInputDataType(0))")}},
      {"only_on_an_empty_input",
       "sound warning",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis + "y = {x.GetDim(0) == 0 ? 2 : 1};"},
       copy},
      {"twin_of_too_low_a_rank",
       "in-bounds warning",
       "Op",
       kUnaryPorts,
       {kPassUnknownRank + "y = {IsUnknownShape(x) ? -1 : x.GetDim(1) / 8};"},
       copy},
      {"list_written_in_part",
       "well-formed error",
       "Op",
       lists,
       copy,
       {"if (context->GetComputeNodeInputNum() == 0) return GRAPH_FAILED;\n"
        "for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) *context->GetOutputShape(i) = x;"}},
      {"one_rank_assumed",
       "sound warning",
       "Op",
       kUnaryPorts,
       {"y = x; if (IsUnknownRank(x)) SetUnknownShape(4, y);"},
       {"y = x; if (IsUnknownRank(x)) SetUnknownShape(4, y); else if (x.GetDimNum() != 4) return "
        "GRAPH_FAILED;"}},
      {"one_of_two_ranks_assumed",
       "sound error",
       "Op",
       kUnaryPorts,
       {"y = x; if (IsUnknownRank(x)) SetUnknownShape(4, y); else if (x.GetDimNum() / 2 != 2) return "
        "GRAPH_FAILED;"},
       copy},
      {"list_read_past_its_end",
       "in-bounds error",
       "Op",
       with_pads,
       {read_pads + "if (pads.GetSize() == 0) return GRAPH_FAILED;\n y = {pads.GetData()[1] > 0};"},
       {read_pads + "if (pads.GetSize() != 2) return GRAPH_FAILED;\n y = {pads.GetData()[1] > 0};"}},
      {"dtype_asked_for",
       "dtype warning",
       "Op",
       with_mask,
       {both, dtype_function("*c->GetAttrs()->GetAttrPointer<DataType>(0)")},
       {both}},
      {"dtype_beside_one_asked_for",
       "dtype error",
       "Op",
       kUnaryPorts + ".OUTPUT(mask, TensorType({DT_INT8})).REQUIRED_ATTR(dtype, Type)",
       {both,
        dtype_function("(c->SetOutputDataType(1, DT_INT16), *c->GetAttrs()->GetAttrPointer<DataType>(0))")},
       {both}},
      {"behind_narrow_conditions",
       "sound error",
       "Op",
       kBinaryPorts + ".ATTR(layout, String, \"ND\").ATTR(heads, Int, 1)",
       {"const gert::Shape& w = *context->GetInputShape(1);\n const int64_t heads = "
        "*context->GetAttrs()->GetInt(1);\n"
        "if (std::string(context->GetAttrs()->GetStr(0)) != \"BNSD_BSND\" || x.GetDimNum() != 4) return "
        "GRAPH_FAILED;\n"
        "if (w.GetDimNum() != 3 || x.GetDim(3) != 24 * 24 || w.GetDim(0) != x.GetDim(3)) return "
        "GRAPH_FAILED;\n"
        "if (heads != 7 * 19 || x.GetDim(1) != heads || w.GetDim(2) != 2 * heads) return GRAPH_FAILED;\n y = "
        "{x.GetDim(0) / 2};"},
       copy},
  };
}

INSTANTIATE_TEST_SUITE_P(Severity, LawTest, testing::ValuesIn(severity_cases()), title_of);

}  // namespace
}  // namespace infercheck
