#include "law_case.h"

// Further cases for LawTest, whose body is in laws_test.cpp.
namespace infercheck {
namespace {

Implementation with_variable(const std::string& declaration, const std::string& use) {
  return {kPassUnknownRank + declaration + ";\n if (x.GetDimNum() != 3) d = 1;\n" + use};
}

/// Faults of C++ itself, and of conventions that need no model.
std::vector<LawCase> slip_cases() {
  const Implementation copy{"y = x;"};
  const std::string mode = kUnaryPorts + ".ATTR(mode, String, \"a\")";
  const auto halves_for = [](const std::string& test) {
    return Implementation{kNeedsAnAxis + "const std::string mode = context->GetAttrs()->GetStr(0);\n if (" +
                          test + ") y.SetDim(0, x.GetDim(0) / 2);"};
  };
  const auto with_axis = [](const std::string& normalise) {
    return Implementation{
        kPassUnknownRank +
        "const int64_t rank = x.GetDimNum();\n int64_t axis = *context->GetAttrs()->GetInt(0);\n if (axis < "
        "-rank || axis >= rank) return GRAPH_FAILED;\n" +
        normalise +
        "y.SetDimNum(0);\n for (int64_t i = 0; i < rank; ++i) if (i != axis) y.AppendDim(x.GetDim(i));"};
  };
  static constexpr const char* kAnyVector =
      ".InferShapeRange([](gert::InferShapeRangeContext* c) {\n"
      "  *c->GetOutputShapeRange(0)->GetMin() = {0};\n  *c->GetOutputShapeRange(0)->GetMax() = {-1};\n  "
      "return GRAPH_SUCCESS; })";
  const auto stretch = [](const std::string& dim) {
    return Implementation{
        "const gert::Shape& w = *context->GetInputShape(1);\n if (IsUnknownRank(x) || IsUnknownRank(w)) { y "
        "= {-1}; return GRAPH_SUCCESS; }\n"
        "if (x.GetDimNum() != 1 || w.GetDimNum() != 1) return GRAPH_FAILED;\n const int64_t a = x[0], b = "
        "w[0];\n"
        "if (a < 0 || b < 0) { y = {-1}; return GRAPH_SUCCESS; }\n if (a != b && a != 1 && b != 1) return "
        "GRAPH_FAILED;\n y = {" +
            dim + "};",
        kAnyVector};
  };
  const auto flatten = [](const std::string& type) {
    return Implementation{
        "if (IsUnknownRank(x) || IsUnknownShape(x)) { y = {-1}; return GRAPH_SUCCESS; }\n if "
        "(x.GetShapeSize() < 0) return GRAPH_FAILED;\n const " +
        type + " count = x.GetShapeSize();\n y = {count};"};
  };
  const auto divide = [](const std::string& type) {
    return Implementation{kNeedsAnAxis + "const " + type +
                          " size = *context->GetAttrs()->GetInt(0);\n if (size <= 0) return GRAPH_FAILED;\n "
                          "if (x[0] > 0) y[0] = x[0] / size;"};
  };
  const std::string by_four = kPassUnknownRank +
                              "y.SetDimNum(0);\n for (size_t i = 0; i < x.GetDimNum(); ++i) "
                              "y.AppendDim(1).AppendDim(1).AppendDim(1).AppendDim(x[i]);";
  const std::string rank_check =
      kPassUnknownRank + "y = x;\n OP_CHECK_IF(x.GetDimNum() != 2, OP_LOGE(context, \"not a matrix\"), ";
  return {
      {"unset_int64", "initialised error", "Op", kUnaryPorts, with_variable("int64_t d", "y = {d};"),
       with_variable("int64_t d = 0", "y = {d};")},
      {"unset_factor", "initialised error", "Op", kUnaryPorts,
       with_variable("uint32_t d", "y = {int64_t{d} * 2};"), copy},
      {"unset_byte",
       "initialised error",
       "Op",
       kUnaryPorts,
       with_variable("uint8_t d", "y = {d};"),
       {"y = {170};"}},
      {"unset_flag", "initialised error", "Op", kUnaryPorts, with_variable("bool d", "y = {d ? 1 : 2};"),
       copy},
      // A third of the largest int64 ends like the fill, and a counter passes through it.
      {"unset_condition",
       "initialised error",
       "Op",
       kUnaryPorts,
       with_variable("int d", "y = {d > 0};"),
       {"int64_t sum = 0;\n for (int i = 0; i < 200; ++i) sum += i;\n y = {sum > INT64_MAX / "
        "int64_t(x.GetDimNum() + 1)};"}},
      {"dead_frame",
       "no-crash error",
       "Op",
       kUnaryPorts,
       {"y = [&]() -> const gert::Shape& { gert::Shape copy = x; const gert::Shape& it = copy; return it; "
        "}();"},
       {"y = [&] { gert::Shape copy = x; return copy; }();"}},
      {"wrapped_difference",
       "wraparound error",
       "Op",
       kUnaryPorts,
       {kNeedsAnAxis + "if (x[0] >= 0) y[0] = (uint64_t(x[0]) - 3) / 2;"},
       {kNeedsAnAxis + "if (x[0] >= 0) y[0] = x[0] < 3 ? 0 : (x[0] - 3) / 2;"}},
      {"product_cut", "narrowing error", "Op", kUnaryPorts, flatten("int"), {"y = x;"}},
      {"divisor_cut", "narrowing warning", "Op", kWithSize, divide("int"), divide("int64_t")},
      {"dims_dropped",
       "well-formed error",
       "Op",
       kUnaryPorts,
       {by_four},
       {"if (x.GetDimNum() > 6) return GRAPH_FAILED;\n" + by_four}},
      {"input_written",
       "read-only error",
       "Op",
       kUnaryPorts,
       {"y = x;\n const_cast<gert::Shape&>(x).SetDimNum(0);"},
       {"y = x;\n if (!x.IsScalar()) y[0] = const_cast<gert::Shape&>(x)[0];"}},
      {"constant_written",
       "read-only error",
       "Op",
       kWithConstant,
       {kSafeConstant + "const_cast<int64_t*>(data)[0] = 0;", kDependsOnSize},
       {kSafeConstant, kDependsOnSize}},
      {"missing_return",
       "logged-error error",
       "Op",
       kUnaryPorts,
       {rank_check + "GRAPH_FAILED);"},
       {rank_check + "return GRAPH_FAILED);"}},
      {"axis_not_normalised", "negative-axis error", "Op", kUnaryPorts + ".ATTR(axis, Int, 0)", with_axis(""),
       with_axis("if (axis < 0) axis += rank;\n")},
      {"larger_dim", "empty-broadcast error", "Op", kBinaryPorts, stretch("std::max(a, b)"),
       stretch("a == 1 ? b : a")},
      {"string_with_a_space", "sound error", "Op", mode, halves_for("mode == \"channels last\""), copy},
      {"equation", "sound error", "Op", mode, halves_for("mode.find(\"->\") == 2 && mode.size() == 5"), copy},
      {"nan_scale",
       "no-crash warning",
       "Op",
       kUnaryPorts + ".ATTR(scales, ListFloat, {1, 1})",
       {"const auto* scales = context->GetAttrs()->GetListFloat(0);\n if (scales->GetSize() != 2) return "
        "GRAPH_FAILED;\n const float it = scales->GetData()[1];\n if (it < 0 || it > 8) return "
        "GRAPH_FAILED;\n y = {int64_t(it)};"},
       copy},
      {"empty_list",
       "no-crash warning",
       "Op",
       kUnaryPorts + ".DYNAMIC_INPUT(more, TensorType({DT_FLOAT}))",
       {"y = *context->GetDynamicInputShape(1, 0);"},
       copy},
      {"no_outputs",
       "no-crash warning",
       "Op",
       kUnaryPorts + ".DYNAMIC_OUTPUT(more, TensorType({DT_FLOAT}))",
       {"const size_t count = context->GetComputeNodeOutputNum();\n for (size_t i = 0; i < count; ++i) "
        "*context->GetOutputShape(i) = {int64_t(64 / (count - 1))};"}},
      {"cache_by_rank",
       "deterministic error",
       "Op",
       kUnaryPorts,
       {"static gert::Shape seen[26];\n gert::Shape& it = seen[x.GetDimNum()];\n if (it.IsScalar()) it = "
        "x;\n y = it;"},
       copy},
      {"call_counter",
       "deterministic error",
       "Op",
       kUnaryPorts,
       {"static int calls = 0;\n y = {++calls > 700};"},
       copy},
      {"shared_scratch",
       "shared-state warning",
       "Op",
       kUnaryPorts,
       {"static gert::Shape scratch;\n scratch = x;\n y = scratch;"},
       {"static const std::vector<int> table{1, 2};\n static pthread_mutex_t mutex;\n static gert::Shape "
        "scratch;\n pthread_mutex_lock(&mutex);\n scratch = x;\n y = scratch;\n "
        "pthread_mutex_unlock(&mutex);"}},
  };
}

/// Faults that show only in the way that the engine calls a function.
std::vector<LawCase> engine_cases() {
  const std::string append = "for (size_t i = 0; i < x.GetDimNum(); ++i) y.AppendDim(x[i]);";
  const std::string optional = kUnaryPorts + ".OPTIONAL_INPUT(w, TensorType({DT_FLOAT}))";
  const auto channels_of = [](const std::string& which) {
    return Implementation{"y = context->GetInputTensor(0)->Get" + which + "Shape();"};
  };
  const std::string promoted =
      ".INPUT(x1, \"A\").INPUT(x2, \"B\").OUTPUT(y, \"C\").DATATYPE(A, TensorType({DT_FLOAT16, "
      "DT_FLOAT})).DATATYPE(B, TensorType({DT_FLOAT16, DT_FLOAT})).DATATYPE(C, Promote({\"A\", \"B\"}))";
  const std::string even = kNeedsAnAxis + "if (x[0] > 0 && x[0] % 2 != 0) return GRAPH_FAILED;";
  const std::string remainder = kNeedsAnAxis + "if (x[0] > 0) y[0] = x[0] % 3;";
  return {
      {"only_appends", "run-time error", "Op", kUnaryPorts, {append}, {"y.SetDimNum(0);\n" + append}},
      {"slot_past_inputs",
       "run-time error",
       "Op",
       optional,
       {"y = {context->GetInputShape(1) != nullptr};"},
       {"y = {context->GetOptionalInputShape(1) != nullptr};"}},
      {"storage_shape", "run-time error", "Op", kUnaryPorts, channels_of("Storage"), channels_of("Origin")},
      {"not_promoted",
       "dtype error",
       "Op",
       promoted,
       {"y = x;", dtype_function("c->GetInputDataType(0)")},
       {"y = x;",
        dtype_function(
            "c->GetInputDataType(0) == c->GetInputDataType(1) ? c->GetInputDataType(0) : DT_FLOAT")}},
      {"refused_minimum", "range warning", "Op", kUnaryPorts, {even}, {even, range_function("GetMax")}},
      {"not_monotonic", "range error", "Op", kUnaryPorts, {remainder}, {"y = x;"}},
      {"dtype_never_given",
       "declaration warning",
       "Op",
       kUnaryPorts,
       {"y = x;", dtype_function("DT_FLOAT")},
       {"y = x;", dtype_function("c->GetInputDataType(0)")}},
  };
}

INSTANTIATE_TEST_SUITE_P(Slips, LawTest, testing::ValuesIn(slip_cases()), title_of);
INSTANTIATE_TEST_SUITE_P(AsTheEngine, LawTest, testing::ValuesIn(engine_cases()), title_of);

}  // namespace
}  // namespace infercheck
