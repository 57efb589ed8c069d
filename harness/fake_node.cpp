#include "harness/fake_node.h"

namespace infercheck::harness {
namespace {

/// Returns the number of instances.
std::size_t place_ports(const std::vector<std::uint32_t>& counts,
                        std::vector<gert::AnchorInstanceInfo>& ports) {
  std::uint32_t total = 0;
  ports.clear();
  for (const std::uint32_t count : counts) ports.emplace_back(std::exchange(total, total + count), count);
  return total;
}

gert::CompileTimeTensorDesc desc_of(const gert::Tensor& tensor) {
  gert::CompileTimeTensorDesc desc(tensor.GetDataType(), tensor.GetOriginFormat());
  desc.SetStorageFormat(tensor.GetStorageFormat());
  desc.SetExpandDimsType(tensor.GetExpandDimsType());
  return desc;
}

/// A constant keeps its own dtype.
void describe(gert::Tensor& tensor, const gert::CompileTimeTensorDesc& desc) {
  if (tensor.GetAddr() == nullptr) tensor.SetDataType(desc.GetDataType());
  tensor.MutableFormat() = desc.GetFormat();
}

}  // namespace

FakeNode::Input& FakeNode::input(std::size_t index) {
  if (index >= inputs_.size()) inputs_.resize(index + 1);
  return inputs_[index];
}

gert::CompileTimeTensorDesc& FakeNode::desc(std::size_t index) {
  if (index >= output_descs_.size()) output_descs_.resize(index + 1);
  return output_descs_[index];
}

void FakeNode::lay_out_inputs() {
  view_.input_count = place_ports(input_counts, input_ports_);
  // As in the trees' fakers, an input that is skipped is a scalar, and those after the last are null.
  std::size_t described = inputs_.size();
  while (described > 0 && !inputs_[described - 1].own && !inputs_[described - 1].ends) --described;
  view_.tensor_count = tensors.empty() ? described : tensors.size();
  const std::size_t count = std::max(view_.input_count, view_.tensor_count);
  tensors_ = tensors;
  tensors_.resize(count);
  input_descs_.assign(count, {});
  input_ranges_.assign(count, {});
  for (std::size_t index = 0; index < count; ++index) {
    Input& it = input(index);
    if (it.ends) {
      for (gert::Tensor* end : {&it.ends->first, &it.ends->second})
        describe(*end, it.desc.value_or(desc_of(*end)));
      input_ranges_[index] = {&it.ends->first, &it.ends->second};
      tensors_[index] = &it.ends->first;
    } else if (tensors.empty() && index < described) {
      if (!it.own) it.own.emplace();
      if (it.desc) describe(*it.own, *it.desc);
      tensors_[index] = &*it.own;
    }
    const bool goes_by_tensor = tensors_[index] != nullptr && (tensors.empty() || !it.desc);
    input_descs_[index] =
        goes_by_tensor ? desc_of(*tensors_[index]) : it.desc.value_or(gert::CompileTimeTensorDesc());
  }
  view_.input_port_count = input_ports_.size();
  view_.input_ports = input_ports_.data();
  view_.inputs = tensors_.data();
  view_.input_descs = input_descs_.data();
  view_.input_ranges = input_ranges_.data();
}

void FakeNode::lay_out_outputs() {
  const std::size_t count = view_.output_count = place_ports(output_counts, output_ports_);
  output_descs_.resize(count);
  output_dtypes_.assign(count, ge::DT_MAX);
  shapes_.assign(3 * count, {});
  for (std::size_t index = 0; index < std::min(count, output_tensors.size()); ++index) {
    if (output_tensors[index] == nullptr) continue;
    output_descs_[index] = desc_of(*output_tensors[index]);
    shapes_[index] = output_tensors[index]->GetOriginShape();
  }
  tiling.output_count = output_tensors.size();
  tiling.outputs = output_tensors.data();
  output_ranges_.clear();
  for (std::size_t end = count; end < shapes_.size(); end += 2)
    output_ranges_.emplace_back(&shapes_[end], &shapes_[end + 1]);
  view_.output_port_count = output_ports_.size();
  view_.output_ports = output_ports_.data();
  view_.output_shapes = shapes_.data();
  view_.output_ranges = output_ranges_.data();
  view_.outputs = this;
}

void FakeNode::lay_out_attributes() {
  Signature signature;
  Case values;
  for (const TypedAttribute& attribute : attributes) {
    signature.attributes.push_back({.type = attribute.type});
    values.attributes.push_back(attribute.value);
  }
  packed_.emplace(signature).lay_out(values, 0);
  view_.attributes = &runtime_attrs_.emplace(&*packed_);
}

// Older builders wrote into the shapes that a test passes. Other tests pass what they expect and compare with
// it afterwards, so only an empty one is filled, and only in the older builders' style.
void FakeNode::copy_outputs() const {
  for (std::size_t index = 0; !tensors.empty() && index < std::min(output_copies.size(), view_.output_count);
       ++index) {
    gert::StorageShape* copy = output_copies[index];
    if (copy != nullptr && copy->GetOriginShape().IsScalar() && shapes_[index].GetDimNum() <= kMaxRank)
      copy->MutableOriginShape() = shapes_[index];
  }
}

bool FakeNode::lay_out() {
  view_.name = type.c_str();
  view_.tiling = &tiling;
  if (input_counts.empty() || output_counts.empty()) return false;
  lay_out_inputs();
  lay_out_outputs();
  lay_out_attributes();
  return true;
}

}  // namespace infercheck::harness
