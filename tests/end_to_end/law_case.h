#pragma once

#include "sandbox.h"

// For tests that set a wrong operator beside a right one.
namespace infercheck {

struct Implementation {
  std::string body;
  std::string registration;
};

/// An operator with one deliberate fault, and the same operator without it.
struct LawCase {
  std::string title;
  std::string verdict;
  std::string op;
  std::string ports;
  Implementation wrong;
  Implementation right;
};

inline void PrintTo(const LawCase& law_case, std::ostream* out) { *out << law_case.title; }

inline const std::string kPassUnknownRank = "if (IsUnknownRank(x)) { y = x; return GRAPH_SUCCESS; }\n";
inline const std::string kNeedsAnAxis =
    kPassUnknownRank + "if (x.IsScalar()) return GRAPH_FAILED;\n y = x;\n";
inline const std::string kWithSize = kUnaryPorts + ".ATTR(size, Int, 2)";
inline const std::string kReadSize = "const int64_t size = *context->GetAttrs()->GetInt(0);\n";
inline const std::string kWithConstant =
    ".INPUT(x, TensorType({DT_FLOAT})).INPUT(size, TensorType({DT_INT64})).OUTPUT(y, TensorType({DT_FLOAT}))";
inline const std::string kReadConstant =
    "const gert::Tensor& size = *context->GetInputTensor(1);\n const int64_t* data = "
    "size.GetData<int64_t>();\n";
inline const std::string kSafeConstant =
    kReadConstant +
    "if (data == nullptr) { y = {-1}; return GRAPH_SUCCESS; }\n"
    "if (size.GetShapeSize() != 1 || data[0] < 0) return GRAPH_FAILED;\n y = {data[0]};";
inline const std::string kDependsOnSize = ".InputsDataDependency({1})";

inline std::string dtype_function(const std::string& dtype) {
  return ".InferDataType([](gert::InferDataTypeContext* c) { return c->SetOutputDataType(0, " + dtype +
         "); })";
}

inline std::string range_function(const std::string& largest) {
  return ".InferShapeRange([](gert::InferShapeRangeContext* c) {\n"
         "  *c->GetOutputShapeRange(0)->GetMin() = *c->GetInputShapeRange(0)->GetMin();\n"
         "  *c->GetOutputShapeRange(0)->GetMax() = *c->GetInputShapeRange(0)->" +
         largest +
         "();\n"
         "  return GRAPH_SUCCESS; })";
}

class LawTest : public Sandbox, public testing::WithParamInterface<LawCase> {};

inline std::string title_of(const testing::TestParamInfo<LawCase>& info) { return info.param.title; }

}  // namespace infercheck
