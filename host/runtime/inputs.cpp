#include "host/runtime/inputs.h"

#include "core/storage.h"
#include "host/runtime/call.h"

namespace infercheck::host {
namespace {

Range range_of(const Tensor& tensor, std::size_t axis) {
  const std::int64_t dim = tensor.shape[axis];
  if (dim != kUnknownDim) return {dim, dim};
  return tensor.ranges.empty() ? Range{} : tensor.ranges[axis];
}

Shape bound_of(const Tensor& tensor, bool greatest) {
  Shape shape;
  for (std::size_t axis = 0; axis < tensor.shape.rank(); ++axis)
    shape.push_back(greatest ? range_of(tensor, axis).max : range_of(tensor, axis).min);
  return shape;
}

}  // namespace

Inputs::Inputs(const Signature& signature, NodeView& view)
    : signature_(signature), view_(view), ports_(signature.inputs.size()) {
  view_.input_ports = ports_.data();
  view_.input_port_count = ports_.size();
}

bool Inputs::lay_out(const Case& c, std::int64_t poison, bool for_tiling) {
  if (stale_ || poison != poison_ || running_call.input_touched != kNoSite) clean_ = 0;
  running_call.input_touched = kNoSite;
  poison_ = poison;
  stale_ = true;  // Until the end, in case the call is abandoned here.

  bool has_ranges = false;
  bool has_storage = false;
  std::uint32_t index = 0;
  for (std::uint32_t port = 0; port < view_.input_port_count; ++port) {
    const List<Tensor>& instances = c.inputs[port];
    const Port& declared = signature_.inputs[port];
    ports_[port] = {index, static_cast<std::uint32_t>(instances.size())};
    if (index + instances.size() > clean_) grow(index + instances.size());

    for (const Tensor& source : instances) {
      gert::Tensor& tensor = tensors_[index];
      const auto format = static_cast<ge::Format>(source.format);
      set_shape(tensor, source.shape);
      tensor.format_ = {format, format, {}};
      tensor.dtype_ = static_cast<ge::DataType>(source.dtype);
      tensor.data_ = {};
      const bool gets_values = declared.data_dependent && (for_tiling || !declared.only_for_tiling);
      if (!gets_values || declared.only_value_depend) tensor.data_.undeclared_port_ = port;
      if (gets_values && source.constant) set_constant(index, source);
      descs_[index] = {tensor.dtype_, format};
      has_ranges |= !source.ranges.empty();
      if (source.storage) [[unlikely]] {
        has_storage = true;
        set_storage(index, source);
      }
      ++index;
    }
  }
  view_.input_count = view_.tensor_count = index;
  running_call.inputs = {tensors_.data(), index};
  view_.inputs = addresses_.data();
  stale_ = has_storage;
  return has_ranges;
}

void Inputs::add_stray_slot() {
  // Machine code, read as a rank.
  constexpr std::size_t kGarbage = 0x5741'e589'4855;
  stray_.MutableOriginShape().rank_ = stray_.MutableStorageShape().rank_ = kGarbage;
  run_time_addresses_.assign(view_.inputs, view_.inputs + view_.input_count);
  run_time_addresses_.push_back(&stray_);
  view_.inputs = run_time_addresses_.data();
  view_.tensor_count = run_time_addresses_.size();
}

std::optional<std::size_t> Inputs::find_changed_shape(const Case& c) const {
  const gert::Tensor* tensor = tensors_.data();
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    for (const Tensor& source : c.inputs[port]) {
      const gert::Shape& shape = tensor++->GetOriginShape();
      if (shape.rank_ != source.shape.rank() ||
          !std::equal(source.shape.begin(), source.shape.end(), shape.slots_))
        return port;
    }
  }
  return std::nullopt;
}

void Inputs::take_fingerprints(std::vector<std::size_t>& fingerprints) const {
  fingerprints.assign(ports_.size(), 0);
  for (std::size_t port = 0, index = 0; port < ports_.size(); ++port) {
    for (std::size_t left = ports_[port].GetInstanceNum(); left > 0; --left, ++index)
      fingerprints[port] += tensors_[index].data_.address_ != nullptr ? constants_[index].fingerprint() : 0;
  }
}

// Hiding or shrinking a stored case can leave it with no such layout.
void Inputs::set_storage(std::size_t index, const Tensor& source) {
  const std::optional<Shape> shape = storage_shape(source, *source.storage);
  if (!shape) return;
  gert::Shape& storage = tensors_[index].MutableStorageShape();
  storage.rank_ = shape->rank();
  std::ranges::copy(*shape, storage.slots_);
  tensors_[index].SetStorageFormat(static_cast<ge::Format>(*source.storage));
  descs_[index].SetStorageFormat(static_cast<ge::Format>(*source.storage));
}

void Inputs::grow(std::size_t count) {
  if (count > tensors_.size()) {
    descs_.resize(count);
    constants_.resize(count);
    tensors_.resize(clean_);  // A function may have left the others with ranks that are unsafe to copy.
    tensors_.resize(count);
    // A moved shape keeps only its dims, so the tensors that are already laid out need their poison again.
    for (std::size_t index = 0; index < clean_; ++index) refill(tensors_[index]);
    addresses_.clear();
    for (const gert::Tensor& tensor : tensors_) addresses_.push_back(&tensor);
  }
  view_.input_descs = descs_.data();
  for (; clean_ < count; ++clean_) {
    tensors_[clean_].MutableOriginShape().rank_ = 0;
    refill(tensors_[clean_]);
  }
}

/// Rewrites every slot past the origin shape's rank.
void Inputs::refill(gert::Tensor& tensor) const {
  const std::size_t rank = tensor.GetOriginShape().rank_;
  for (gert::Shape* shape : {&tensor.MutableOriginShape(), &tensor.MutableStorageShape()}) {
    for (std::size_t slot = rank; slot < gert::Shape::kSlots; ++slot) {
      shape->slots_[slot] = slot < kMaxRank ? poison_ : 0;
    }
  }
}

void Inputs::set_shape(gert::Tensor& tensor, const Shape& shape) const {
  gert::Shape& origin = tensor.MutableOriginShape();
  gert::Shape& storage = tensor.MutableStorageShape();
  const std::size_t rank = shape.rank();
  const std::size_t old_rank = origin.rank_;
  for (std::size_t axis = 0; axis < rank; ++axis) origin.slots_[axis] = storage.slots_[axis] = shape[axis];
  for (std::size_t axis = rank; axis < old_rank; ++axis) origin.slots_[axis] = storage.slots_[axis] = poison_;
  origin.rank_ = storage.rank_ = rank;
}

void Inputs::set_constant(std::size_t index, const Tensor& source) {
  gert::TensorData& data = tensors_[index].data_;
  data.size_ = constant_size(source);
  data.placement_ = gert::kOnHost;
  Packer packer = constants_[index].open(data.size_, 1, poison_);
  data.address_ = packer.position();
  packer.put_constant(source);
}

void Inputs::lay_out_ranges(const Case& c) {
  range_ends_.resize(2 * view_.input_count);
  ranges_.resize(view_.input_count);
  view_.input_ranges = ranges_.data();
  view_.tensor_count = view_.input_count;

  std::size_t index = 0;
  for (const List<Tensor>& instances : c.inputs) {
    for (const Tensor& source : instances) {
      gert::Tensor* const ends = &range_ends_[2 * index];
      for (const bool greatest : {false, true}) {
        gert::Tensor& end = ends[greatest ? 1 : 0];
        end.MutableOriginShape().rank_ = 0;
        set_shape(end, bound_of(source, greatest));
        refill(end);
        end.format_ = tensors_[index].format_;
        end.dtype_ = tensors_[index].dtype_;
        end.data_ = tensors_[index].data_;
        end.data_.size_ = 0;  // The engine passes on a constant's address alone.
      }
      ranges_[index++] = {ends, ends + 1};
    }
  }
}

void move_to_bound(const Case& c, bool greatest, Case& bound) {
  bound = c;
  for (List<Tensor>& instances : bound.inputs) {
    for (Tensor& tensor : instances) {
      tensor.shape = bound_of(tensor, greatest);
      tensor.ranges.clear();
    }
  }
}

}  // namespace infercheck::host
