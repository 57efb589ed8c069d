#include "law_case.h"

namespace infercheck {
namespace {

using testing::Contains;
using testing::IsEmpty;

std::vector<LawCase> model_free_cases() {
  const Implementation copy{"y = x;"};
  return {
      {"division_by_zero",
       "no-crash error",
       "Op",
       kWithSize,
       {kReadSize + "y = {12 / size > 0};"},
       {kReadSize + "if (size <= 0) return GRAPH_FAILED;\n y = {12 / size};"}},
      {"hang",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {"y = x; for (uint32_t i = 0; i < x.GetDimNum() - 1; ++i) y.SetDim(i, x.GetDim(i));"},
       copy},
      {"null_constant",
       "no-crash error",
       "Op",
       kWithConstant,
       {kReadConstant + "y = {data[0] > 0};", kDependsOnSize},
       {kSafeConstant, kDependsOnSize}},
      {"heap_overflow",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {"std::vector<int64_t> dims(4); dims.data()[x.GetDimNum()] = 1; y = x;"},
       copy},
      {"double_free",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {"void* p = malloc(8); free(p); if (x.GetDimNum() == 3) free(p); y = x;"},
       copy},
      {"exception", "no-crash error", "Op", kUnaryPorts, {"if (x.GetDimNum() == 3) throw 1; y = x;"}, copy},
      {"exit", "no-crash error", "Op", kUnaryPorts, {"if (x.GetDimNum() == 3) exit(0); y = x;"}, copy},
      {"always_unknown",
       "static-shape warning",
       "Op",
       kUnaryPorts,
       {"y = {-2};"},
       {"y = {-2};", ".OutputShapeDependOnCompute({0})"}},
      {"huge_overflow",
       "no-crash warning",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis + "if (x.GetDim(0) >= 0) y.SetDim(0, x.GetDim(0) * 2);"},
       copy},
      {"negative_dim",
       "well-formed error",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis + "y.SetDim(0, x.GetDim(0) % 100 * 3);"},
       {kNeedsAnAxis + "y.SetDim(0, x.GetDim(0) < 0 ? -1 : x.GetDim(0) % 100 * 3);"}},
      {"output_never_written",
       "well-formed error",
       "Op",
       kUnaryPorts + ".OUTPUT(mask, TensorType({DT_FLOAT}))",
       copy,
       {"y = x; *context->GetOutputShape(1) = x;"}},
      {"negative_attribute",
       "well-formed warning",
       "Op",
       kWithSize,
       {kReadSize + "y = {size};"},
       {kReadSize + "if (size < 0) return GRAPH_FAILED;\n y = {size};"}},
      {"halved_unknown",
       "sound error",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis + "y.SetDim(0, x.GetDim(0) / 2);"},
       {kNeedsAnAxis + "y.SetDim(0, x.GetDim(0) < 0 ? -1 : x.GetDim(0) / 2);"}},
      {"rank_of_unknown_rank",
       "sound error",
       "Op",
       kUnaryPorts,
       {"y = {static_cast<int64_t>(x.GetDimNum())};"},
       {"y = {IsUnknownRank(x) ? -1 : static_cast<int64_t>(x.GetDimNum())};"}},
      // The right one fills its answer from an input whose equality it never checks, which is no fault.
      {"unknown_rank_broadcast",
       "sound error",
       "Op",
       kBinaryPorts,
       {"const gert::Shape& other = *context->GetInputShape(1);\n"
        "if (IsUnknownRank(x)) y = other; else if (!BroadcastShape(&x, &other, &y)) return GRAPH_FAILED;"},
       {"y = IsUnknownRank(x) || IsUnknownShape(x) ? *context->GetInputShape(1) : x;"}},
      // An ignored input that happens to fit the wrong answer is no excuse for it.
      {"unknown_rank_as_one_dim",
       "sound error",
       "Op",
       kBinaryPorts,
       {"if (context->GetInputShape(1)->GetDimNum() != 1 || x.IsScalar()) return GRAPH_FAILED;\n y = x;\n "
        "y.SetDimNum(x.GetDimNum() - 1);"},
       copy},
      {"compared_unknown",
       "accepts-unknown warning",
       "Op",
       kBinaryPorts,
       {"if (x != *context->GetInputShape(1)) return GRAPH_FAILED;\n y = x;"},
       copy},
      {"dim_past_rank",
       "in-bounds error",
       "Op",
       kUnaryPorts,
       {"y = {IsUnknownRank(x) ? -1 : x.GetDim(x.GetDimNum() % 25)};"},
       {"const int64_t unused = x.GetDim(7);\n y = x;"}},
      {"bytes_past_attribute",
       "in-bounds error",
       "Op",
       kUnaryPorts + ".ATTR(keep, Bool, false).ATTR(size, Int, 0)",
       {"y = {*context->GetAttrs()->GetAttrPointer<int64_t>(0) != 0};"},
       {"y = {*context->GetAttrs()->GetAttrPointer<bool>(0)};"}},
      {"attribute_cut",
       "narrowing warning",
       "Op",
       kWithSize,
       {"const int size = *context->GetAttrs()->GetAttrPointer<int>(0);\n if (size < 0) return "
        "GRAPH_FAILED;\n y = {size};"},
       {kReadSize + "if (size < 0) return GRAPH_FAILED;\n y = {size % 4096};"}},
      {"undeclared_constant",
       "declared-data warning",
       "Op",
       kWithConstant,
       {kSafeConstant},
       {kSafeConstant, kDependsOnSize}},
      {"kept_state",
       "deterministic error",
       "Op",
       kUnaryPorts,
       {"static gert::Shape last;\n y = last.GetDimNum() == x.GetDimNum() ? last : x;\n last = x;"},
       copy},
      {"first_call_cached",
       "deterministic error",
       "Op",
       kUnaryPorts,
       {"static const int64_t rank = x.GetDimNum();\n y = {rank};"},
       copy},
      {"work_in_a_debug_message",
       "deterministic error",
       "Op",
       kUnaryPorts,
       {"int64_t count = 1;\n OP_LOGD(context, \"%ld\", ++count);\n y = {count};"},
       {"OP_LOGD(context, \"%zu\", x.GetDimNum());\n y = x;"}},
      {"undeclared_dtype",
       "dtype error",
       "Op",
       kUnaryPorts,
       {"y = x;", dtype_function("DT_INT8")},
       {"y = x;", dtype_function("c->GetInputDataType(0)")}},
      {"range_too_tight",
       "range error",
       "Op",
       kUnaryPorts,
       {"y = x;", range_function("GetMin")},
       {"y = x;", range_function("GetMax")}},
      {"accepts_nothing", "checked error", "Op", kUnaryPorts, {"return GRAPH_FAILED;"}, copy},
      {"does_not_compile", "checked error", "Op", kUnaryPorts, {"y = z;"}, copy},
  };
}

const std::string kBroadcast =
    "const gert::Shape& other = *context->GetInputShape(1);\n if (!BroadcastShape(&x, &other, &y)) return "
    "GRAPH_FAILED;\n";

const std::string kConcatPorts =
    ".DYNAMIC_INPUT(x, TensorType({DT_FLOAT16})).OUTPUT(y, "
    "TensorType({DT_FLOAT16})).REQUIRED_ATTR(concat_dim, Int).ATTR(N, Int, 1)";

/// A concatenation of static shapes only, with two places for a fault.
std::string concat_body(const std::string& axis, const std::string& size) {
  return "const int64_t rank = x.GetDimNum(), given = *context->GetAttrs()->GetInt(0);\n"
         "if (given < -rank || given >= rank) return GRAPH_FAILED;\n const int64_t axis = " +
         axis +
         ";\n y = x;\n"
         "for (size_t i = 1; i < context->GetComputeNodeInputNum(); ++i) {\n"
         "  const int64_t part = context->GetInputShape(i)->GetDim(axis);\n y.SetDim(axis, " +
         size + ");\n}";
}

/// The right operators for these are those in ops/.
std::vector<LawCase> model_cases() {
  const std::string axis = "given < 0 ? given + rank : given";
  return {
      {"wrong_rule",
       "reference error",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (y.GetDimNum() == 3) y.SetDim(1, 7);"}},
      {"over_strict",
       "reference error",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (y.GetDimNum() == 3) return GRAPH_FAILED;"}},
      {"unknown_refused",
       "accepts-unknown error",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (IsUnknownShape(x)) return GRAPH_FAILED;"}},
      {"unchecked",
       "rejects-invalid warning",
       "Add",
       kBinaryPorts,
       {"if (!BroadcastShape(&x, context->GetInputShape(1), &y)) y = x;"}},
      {"erased",
       "precise note",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (IsUnknownShape(y)) SetUnknownShape(y.GetDimNum(), y);"}},
      {"first_operand", "commutative error", "Add", kBinaryPorts, {"y = x;"}},
      {"second_operand", "identity error", "Add", kBinaryPorts, {"y = *context->GetInputShape(1);"}},
      {"grows_each_time",
       "associative error",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (x.GetDimNum() > other.GetDimNum() && y.GetDim(0) > 0 && y.GetDim(0) < 9) "
                     "y.SetDim(0, y.GetDim(0) + 1);\n"
                     "if (x.GetDimNum() < other.GetDimNum() && !x.IsScalar()) y.SetDim(0, 1);"}},
      {"scalar_for_unknown_rank",
       "unknown-rank error",
       "Add",
       kBinaryPorts,
       {kBroadcast + "if (IsUnknownRank(y)) y.SetScalar();"}},
      {"largest_part",
       "concat-sum error",
       "ConcatD",
       kConcatPorts,
       {concat_body(axis, "std::max(y.GetDim(axis), part)")}},
      {"unknown_sum", "static-shape error", "ConcatD", kConcatPorts, {concat_body(axis, "-1")}},
      {"last_part", "concat-order error", "ConcatD", kConcatPorts, {concat_body(axis, "part")}},
      {"absolute_axis",
       "axis-alias error",
       "ConcatD",
       kConcatPorts,
       {concat_body("(given < 0 ? -given : given) % rank", "y.GetDim(axis) + part")}},
  };
}

TEST_P(LawTest, CatchesTheWrongOperatorAndPassesTheRightOne) {
  const LawCase& law = GetParam();
  write("wrong/op.cpp", operator_source(law.op, law.ports, law.wrong.body, law.wrong.registration));
  if (!law.right.body.empty())
    write("right/op.cpp", operator_source(law.op, law.ports, law.right.body, law.right.registration));
  run({"check", ".", "--cases", "4000", "--json", "report.json"});
  RunResult report = read_report();
  unfold_findings(report.findings);
  EXPECT_EQ(report.operators.size(), law.right.body.empty() ? 1U : 2U);
  EXPECT_THAT(verdicts_of(report, "wrong/op.cpp"), Contains(law.verdict)) << read("report.json");
  EXPECT_THAT(verdicts_of(report, "right/op.cpp"), IsEmpty()) << read("report.json");

  // A saved error fails under `replay`, and passes on the operator without the fault.
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::error || finding.witness.empty() ||
        !law.verdict.starts_with(name_of(finding.cause.law)))
      continue;
    const std::string saved = "wrong/" + law.op + ".cases";
    ASSERT_EQ(run({"save", finding.id}).status, 0);
    EXPECT_EQ(run({"replay", "--src", "wrong", saved}).status, 1) << read(saved);
    if (!law.right.body.empty()) EXPECT_EQ(run({"replay", "--src", "right", saved}).status, 0) << read(saved);
    fs::remove(folder / saved);
  }

  // Each witness replays to the answer that the report shows, unless it depends on earlier calls.
  for (const Finding& finding : report.findings) {
    if (finding.witness.empty() || law.verdict.starts_with("deterministic") ||
        !law.verdict.starts_with(name_of(finding.cause.law)))
      continue;
    EXPECT_EQ(run({"infer", "--src", finding.source, finding.witness}).output, finding.actual + "\n");
    break;
  }
}

INSTANTIATE_TEST_SUITE_P(ModelFree, LawTest, testing::ValuesIn(model_free_cases()), title_of);
INSTANTIATE_TEST_SUITE_P(WithModel, LawTest, testing::ValuesIn(model_cases()), title_of);

}  // namespace
}  // namespace infercheck
