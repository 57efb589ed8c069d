#include "host/runtime/attributes.h"

#include <span>

#include "host/runtime/call.h"

namespace infercheck::host {
namespace {

// Both kinds of list start with a capacity, a size and 40 zeros. Elements are followed by 8 spare bytes.
constexpr std::size_t kHeader = 56;
constexpr std::size_t kSpare = 8;
static_assert(sizeof(gert::ContinuousVector) == kHeader + kSpare);

std::size_t text_size(const Attribute& value) {
  std::size_t size = 0;
  for (const std::string& text : value.strings) size += text.size() + 1;
  return size;
}

/// With no rows, the table still has its first offset.
std::size_t offsets_size(const Attribute& table) {
  return std::max<std::size_t>(table.row_sizes.size(), 1) * sizeof(std::size_t);
}

std::size_t packed_size(AttributeType type, const Attribute& value) {
  const std::size_t list = kHeader + kSpare;
  switch (type) {
    case AttributeType::integer:
      return sizeof(std::int64_t);
    case AttributeType::floating:
      return sizeof(float);
    case AttributeType::boolean:
      return sizeof(bool);
    case AttributeType::string:
      return text_size(value);
    case AttributeType::dtype:
      return sizeof(ge::DataType);
    case AttributeType::tensor:
      return sizeof(gert::Tensor) + (value.tensors.empty() ? 0 : constant_size(value.tensors[0]));
    case AttributeType::integer_list:
      return list + value.ints.size() * sizeof(std::int64_t);
    case AttributeType::floating_list:
      return list + value.floats.size() * sizeof(float);
    case AttributeType::boolean_list:
      return list + value.ints.size() * sizeof(bool);
    case AttributeType::string_list:
      return list + text_size(value);
    case AttributeType::dtype_list:
      return list + value.ints.size() * sizeof(ge::DataType);
    case AttributeType::integer_table:
    case AttributeType::floating_table:
      return kHeader + offsets_size(value) + value.row_sizes.size() * list +
             value.ints.size() * sizeof(std::int64_t) + value.floats.size() * sizeof(float);
  }
  return 0;
}

void put_header(Packer& packer, std::size_t count) {
  packer.put(std::array<std::size_t, kHeader / sizeof(std::size_t)>{count, count});
}

void put_texts(Packer& packer, const Attribute& value) {
  for (const std::string& text : value.strings) {
    packer.put_all<char>(text);
    packer.put('\0');
  }
}

template <typename T, typename Value>
void put_scalar(Packer& packer, const List<Value>& values) {
  packer.put(static_cast<T>(values[0]));
  packer.put_gap<T>();
}

template <typename T, typename Values>
void put_list(Packer& packer, const Values& values) {
  put_header(packer, values.size());
  packer.put_all<T>(values);
  packer.put_unused<T>(kSpare);
  packer.put_gap<T>();
}

template <typename T, typename Value>
void put_table(Packer& packer, const Attribute& table, const List<Value>& values, std::size_t gap) {
  put_header(packer, table.row_sizes.size());
  std::size_t offset = kHeader + offsets_size(table);
  if (table.row_sizes.empty()) packer.put(std::size_t{0});
  for (const std::size_t count : table.row_sizes) {
    packer.put(offset);
    offset += kHeader + count * sizeof(T) + kSpare + gap;
  }
  const Value* row = values.data();
  for (const std::size_t count : table.row_sizes) {
    put_list<T>(packer, std::span(row, count));
    row += count;
  }
  packer.put_gap<T>();
}

/// A gert::Tensor, followed by its values.
void put_tensor(Packer& packer, const Attribute& value) {
  const Tensor none;
  const Tensor& source = value.tensors.empty() ? none : value.tensors[0];
  gert::StorageShape shape;
  for (const std::int64_t dim : source.shape) shape.MutableOriginShape().AppendDim(dim);
  shape.MutableStorageShape() = shape.GetOriginShape();
  const auto format = static_cast<ge::Format>(source.format);
  const gert::Tensor tensor(shape, {format, format, {}}, gert::kFollowing,
                            static_cast<ge::DataType>(source.dtype),
                            packer.position() + sizeof(gert::Tensor));
  packer.put_all<std::byte>(std::as_bytes(std::span(&tensor, 1)));
  packer.put_constant(source);
}

void put(Packer& packer, AttributeType type, const Attribute& value, std::size_t gap) {
  switch (type) {
    case AttributeType::integer:
      return put_scalar<std::int64_t>(packer, value.ints);
    case AttributeType::floating:
      return put_scalar<float>(packer, value.floats);
    case AttributeType::boolean:
      return put_scalar<bool>(packer, value.ints);
    case AttributeType::string:
      put_texts(packer, value);
      return packer.put_gap<char>();
    case AttributeType::dtype:
      return put_scalar<std::int32_t>(packer, value.ints);
    case AttributeType::tensor:
      return put_tensor(packer, value);
    case AttributeType::integer_list:
      return put_list<std::int64_t>(packer, value.ints);
    case AttributeType::floating_list:
      return put_list<float>(packer, value.floats);
    case AttributeType::boolean_list:
      return put_list<bool>(packer, value.ints);
    case AttributeType::string_list:
      put_header(packer, value.strings.size());
      put_texts(packer, value);
      packer.put_unused<char>(kSpare);
      return packer.put_gap<char>();
    case AttributeType::dtype_list:
      return put_list<std::int32_t>(packer, value.ints);
    case AttributeType::integer_table:
      return put_table<std::int64_t>(packer, value, value.ints, gap);
    case AttributeType::floating_table:
      return put_table<float>(packer, value, value.floats, gap);
  }
}

}  // namespace

Attributes::Attributes(const Signature& signature) {
  for (const AttributeSpec& spec : signature.attributes) entries_.push_back({spec.type});
}

void Attributes::lay_out(const Case& c, std::int64_t poison) {
  if (entries_.empty()) return;
  std::size_t size = 0;
  std::size_t items = 0;
  const Attribute* value = c.attributes.data();
  for (Entry& entry : entries_) {
    entry.size = packed_size(entry.type, *value);
    size += entry.size;
    const bool is_table =
        entry.type == AttributeType::integer_table || entry.type == AttributeType::floating_table;
    items += 1 + (is_table ? value->row_sizes.size() : 0);
    ++value;
  }
  Packer packer = block_.open(size, items, poison);
  value = c.attributes.data();
  for (Entry& entry : entries_) {
    entry.start = packer.position();
    put(packer, entry.type, *value++, poison != 0 ? Packer::kGap : 0);
  }
}

const void* Attributes::find(std::size_t index, std::size_t width) const {
  if (index >= entries_.size()) return nullptr;
  if (taking_notes) {
    *running_call.attributes_read |= mask_bit(index);
    if (width > entries_[index].size) note_overread();
  }
  return entries_[index].start;
}

}  // namespace infercheck::host

namespace gert {

size_t RuntimeAttrs::GetAttrNum() const { return attributes_->size(); }
const void* RuntimeAttrs::Find(size_t index, size_t width) const { return attributes_->find(index, width); }

const int64_t* RuntimeAttrs::GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
const float* RuntimeAttrs::GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
const bool* RuntimeAttrs::GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
const char* RuntimeAttrs::GetStr(size_t index) const { return GetAttrPointer<char>(index); }
const Tensor* RuntimeAttrs::GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
const TypedContinuousVector<int64_t>* RuntimeAttrs::GetListInt(size_t index) const {
  return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
}
const TypedContinuousVector<float>* RuntimeAttrs::GetListFloat(size_t index) const {
  return GetAttrPointer<TypedContinuousVector<float>>(index);
}
const ContinuousVectorVector* RuntimeAttrs::GetListListInt(size_t index) const {
  return GetAttrPointer<ContinuousVectorVector>(index);
}
const ContinuousVectorVector* RuntimeAttrs::GetListListFloat(size_t index) const {
  return GetListListInt(index);
}

}  // namespace gert
