#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "harness/surroundings.h"
#include "infercheck/helpers/graph_tests.h"

// ExecuteTestCase, and the small helpers that tests make shapes and descriptors with.
namespace gert {

InfershapeContextPara::TensorDescription::TensorDescription(const StorageShape& shape, ge::DataType dtype,
                                                            ge::Format format, bool is_constant,
                                                            const void* values)
    : shape_(shape),
      dtype_(dtype),
      format_(format),
      isConst_(is_constant),
      constValue_(const_cast<void*>(values)) {}

InfershapeContextPara::OpAttr::OpAttr(std::string name, const infercheck::harness::AttributeValue& value)
    : attrName_(std::move(name)), attr_(value) {}

InfershapeContextPara::InfershapeContextPara(std::string op, const Tensors& inputs, const Tensors& outputs,
                                             const std::vector<OpAttr>& attributes,
                                             const Counts& input_counts, const Counts& output_counts,
                                             const std::vector<size_t>& null_inputs)
    : opName_(std::move(op)),
      inputTensorDesc_(inputs),
      outputTensorDesc_(outputs),
      attrs_(attributes),
      inputInstanceNum_(input_counts),
      outputInstanceNum_(output_counts),
      nullInputIndices_(null_inputs) {}

}  // namespace gert

inline namespace helpers {
namespace {

std::string dims_text(const std::vector<int64_t>& dims) {
  std::string text;
  for (const int64_t dim : dims) text += (text.empty() ? "" : ",") + std::to_string(dim);
  return "[" + text + "]";
}

std::string status_text(ge::graphStatus status) {
  if (status == ge::GRAPH_SUCCESS) return "GRAPH_SUCCESS";
  return status == ge::GRAPH_FAILED ? "GRAPH_FAILED" : std::to_string(status);
}

}  // namespace

void ExecuteTestCase(const gert::InfershapeContextPara& call, ge::graphStatus status,
                     const std::vector<std::vector<int64_t>>& shapes, const char* file, int line) {
  gert::InferShapeContextFaker faker;
  faker.SetOpType(call.opName_).IrInstanceNum(call.inputInstanceNum_, call.outputInstanceNum_);
  faker.NodeIoNum(call.inputTensorDesc_.size(), call.outputTensorDesc_.size());
  std::deque<gert::Tensor> tensors;
  std::vector<gert::Tensor*> inputs;
  for (const auto& [shape, dtype, format, is_constant, values] : call.inputTensorDesc_) {
    tensors.emplace_back(shape, gert::StorageFormat(format, format, {}), gert::kOnHost, dtype,
                         is_constant ? values : nullptr);
    inputs.push_back(std::ranges::contains(call.nullInputIndices_, inputs.size()) ? nullptr
                                                                                  : &tensors.back());
  }
  for (int32_t index = 0; const auto& output : call.outputTensorDesc_)
    faker.NodeOutputTd(index++, output.dtype_, output.format_, output.format_);
  for (const auto& [name, value] : call.attrs_) faker.Attr(name, value);
  const auto holder = faker.InputTensors(inputs).Build();

  const auto* functions = gert::OpImplRegistry::GetInstance().GetOpImpl(call.opName_);
  if (functions == nullptr || functions->infer_shape == nullptr) {
    ADD_FAILURE_AT(file, line) << "no shape function is registered for " << call.opName_;
    return;
  }
  const ge::graphStatus returned = functions->infer_shape(holder.GetContext());
  if (returned != status) {
    ADD_FAILURE_AT(file, line) << "the function returns " << status_text(returned)
                               << ", and the test expects " << status_text(status);
    return;
  }
  for (size_t index = 0; status != ge::GRAPH_FAILED && index < shapes.size(); ++index) {
    const gert::Shape* shape = holder.GetContext()->GetOutputShape(index);
    if (shape != nullptr && ut_util::ToVector(*shape) == shapes[index]) continue;
    ADD_FAILURE_AT(file, line) << "output " << index << " is "
                               << (shape == nullptr ? "missing" : dims_text(ut_util::ToVector(*shape)))
                               << ", and the test expects " << dims_text(shapes[index]);
  }
}

std::string GetExeDirPath() { return infercheck::harness::program_folder; }

std::vector<int64_t> ut_util::ToVector(const gert::Shape& shape) {
  std::vector<int64_t> dims(std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum + 1));
  for (size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = shape.GetDim(axis);
  return dims;
}

gert::Shape CreateShape(const std::vector<int64_t>& dims) {
  gert::Shape shape;
  for (const int64_t dim : dims) shape.AppendDim(dim);
  return shape;
}

gert::StorageShape CreateStorageShape(const std::vector<int64_t>& origin,
                                      const std::vector<int64_t>& storage) {
  gert::StorageShape shape;
  shape.MutableOriginShape() = CreateShape(origin);
  shape.MutableStorageShape() = CreateShape(storage.empty() ? origin : storage);
  return shape;
}

ge::TensorDesc create_desc_shape_and_origin_shape_range(const std::vector<int64_t>& dims, ge::DataType dtype,
                                                        ge::Format format, const std::vector<int64_t>& origin,
                                                        ge::Format origin_format,
                                                        const ge::TensorDesc::Ranges& ranges) {
  ge::TensorDesc desc(ge::Shape(dims), format, dtype);
  desc.SetOriginShape(ge::Shape(origin));
  desc.SetOriginFormat(origin_format);
  desc.SetShapeRange(ranges);
  return desc;
}

ge::TensorDesc create_desc_with_original_shape(const std::vector<int64_t>& dims, ge::DataType dtype,
                                               ge::Format format, const std::vector<int64_t>& origin,
                                               ge::Format origin_format) {
  return create_desc_shape_and_origin_shape_range(dims, dtype, format, origin, origin_format, {});
}

ge::TensorDesc create_desc_shape_range(const std::vector<int64_t>& dims, ge::DataType dtype,
                                       ge::Format format, const std::vector<int64_t>& /*ignored*/,
                                       ge::Format origin_format, const ge::TensorDesc::Ranges& ranges) {
  return create_desc_shape_and_origin_shape_range(dims, dtype, format, dims, origin_format, ranges);
}

ge::TensorDesc create_desc_with_ori(const std::vector<int64_t>& dims, ge::DataType dtype, ge::Format format,
                                    const std::vector<int64_t>& /*ignored*/, ge::Format origin_format) {
  return create_desc_with_original_shape(dims, dtype, format, dims, origin_format);
}

ge::TensorDesc create_desc(const std::vector<int64_t>& dims, ge::DataType dtype) {
  return create_desc_with_ori(dims, dtype);
}

}  // namespace helpers
