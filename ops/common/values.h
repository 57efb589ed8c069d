#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "shapes.h"

namespace ops::rules {

/// An int32 or int64 input whose values decide a shape. A message shows them if they are known: `perm [2] {1,
/// 0}`.
class Values : public Input {
 public:
  explicit Values(const char* name) : Input(name, nullptr) {}

  /// Takes the required input of a declared index.
  [[gnu::always_inline]] ge::graphStatus Read(const gert::InferShapeContext* context, size_t index) {
    return ReadTensor(context, context->GetRequiredInputTensor(index));
  }

  [[gnu::always_inline]] ge::graphStatus ReadTensor(Log context, const gert::Tensor* tensor) {
    OPS_REQUIRE(context, tensor != nullptr, "input %s is missing", Name());
    Input::operator=({Name(), &tensor->GetOriginShape()});
    OPS_TRY(ReadInput(context, *this));
    const ge::DataType dtype = tensor->GetDataType();
    OPS_REQUIRE(context, dtype == ge::DT_INT32 || dtype == ge::DT_INT64,
                "%s is %s, but must be int32 or int64", Name(), dtype);
    count_ = CountElements(*this);
    if (count_ <= 0) return ge::GRAPH_SUCCESS;
    if (dtype == ge::DT_INT32) {
      narrow_ = tensor->GetData<int32_t>();
    } else {
      wide_ = tensor->GetData<int64_t>();
    }
    return ge::GRAPH_SUCCESS;
  }

  /// kUnknownDim unless the shape fixes it.
  int64_t Count() const { return count_; }
  bool MayHaveCount(size_t count) const {
    return count_ == kUnknownDim || static_cast<size_t>(count_) == count;
  }
  /// An empty tensor has no values that could be unknown.
  bool IsKnown() const { return narrow_ != nullptr || wide_ != nullptr || count_ == 0; }
  /// In row-major order. The values have to be known.
  int64_t Value(size_t i) const { return narrow_ != nullptr ? narrow_[i] : wide_[i]; }

 private:
  int64_t count_ = kUnknownDim;
  const int32_t* narrow_ = nullptr;
  const int64_t* wide_ = nullptr;
};

inline std::string ToText(const Values& values) {
  std::string text = ToText(static_cast<Input>(values));
  if (!values.IsKnown()) return text;
  return text + " {" +
         ListText(static_cast<size_t>(values.Count()), [&](size_t i) { return values.Value(i); }) + "}";
}

/// Requires one value, as [] or [1].
inline ge::graphStatus CheckScalar(Log log, const Values& values) {
  OPS_REQUIRE(log, values.Rank() <= 1 && values.MayHaveCount(1), "%s must hold one value, as [] or [1]",
              values);
  return ge::GRAPH_SUCCESS;
}

/// Requires a vector with one value for each axis of x.
inline ge::graphStatus CheckOnePerAxis(Log log, const Values& values, Input x) {
  OPS_REQUIRE(log, values.MayHaveRank(1) && values.MayHaveCount(x.Rank()),
              "%s must be a vector with one value for each axis of %s", values, x);
  return ge::GRAPH_SUCCESS;
}

}  // namespace ops::rules
