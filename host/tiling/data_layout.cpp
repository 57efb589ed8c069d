#include "host/tiling/data_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "op_common/log/log.h"

namespace infercheck::host {
namespace {

constexpr std::size_t kStructAlignment = 8;

/// A value that has been told, or where one lies that is yet to be set.
struct NamedField {
  std::string name;
  FieldType type;
  std::size_t count;
  std::vector<std::uint8_t> copy;
  const void* place = nullptr;
};

struct Collector {
  bool is_on = false;
  /// Whether the fields being told are yet to be set.
  bool is_early = false;
  FieldLister plain_struct = nullptr;
  std::vector<std::string> scopes;
  std::vector<NamedField> fields;
} collector;

std::size_t align(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

optiling::TilingDef& member_of(const optiling::TilingDef& owner, const DataLayout::Field& field) {
  return *reinterpret_cast<optiling::TilingDef*>(const_cast<char*>(reinterpret_cast<const char*>(&owner)) +
                                                 field.member);
}

std::string value_text(FieldType type, const std::uint8_t* bytes) {
  if (type.kind == FieldType::kOther || type.width > sizeof(std::uint64_t)) return "?";
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.width);
  if (type.kind == FieldType::kReal) {
    return type.width == sizeof(float)
               ? fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
               : fmt::format("{}", std::bit_cast<double>(bits));
  }
  const std::size_t spare = 64 - 8 * type.width;
  return type.kind == FieldType::kUnsigned
             ? std::to_string(bits)
             : std::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
}

/// An array is mostly spare room, so its last zeros are left out.
std::string field_text(const NamedField& field) {
  const auto* bytes =
      field.place != nullptr ? static_cast<const std::uint8_t*>(field.place) : field.copy.data();
  if (field.count == 1 || field.type.kind == FieldType::kOther) return value_text(field.type, bytes);
  std::vector<std::string> items;
  items.reserve(field.count);
  for (std::size_t i = 0; i < field.count; ++i)
    items.push_back(value_text(field.type, bytes + i * field.type.width));
  while (!items.empty() && items.back() == "0") items.pop_back();
  if (items.size() < field.count) items.emplace_back(items.size() + 1 < field.count ? "0..." : "0");
  return fmt::format("[{}]", fmt::join(items, ","));
}

void list_if_watched(const optiling::TilingDef& data, bool is_early) {
  if (!collector.is_on) return;
  collector.is_early = is_early;
  DataLayout::list(data);
  collector.is_early = false;
}

}  // namespace

void MemberNotes::open(const char* name) { collector.scopes.emplace_back(name); }

void MemberNotes::close() {
  if (!collector.scopes.empty()) collector.scopes.pop_back();
}

void MemberNotes::add(const char* name, FieldType type, const void* values, std::size_t count) {
  NamedField field{"", type, count};
  for (const std::string& scope : collector.scopes) field.name += scope + ".";
  field.name += name;
  const auto* bytes = static_cast<const std::uint8_t*>(values);
  if (collector.is_early) {
    field.place = values;
  } else {
    field.copy.assign(bytes, bytes + count * type.width);
  }
  std::erase_if(collector.fields, [&](const NamedField& it) { return it.name == field.name; });
  collector.fields.push_back(std::move(field));
}

void watch_fields(bool is_on) {
  if (is_on || collector.is_on) collector = {.is_on = is_on};
}

void note_plain_struct(FieldLister lister) { collector.plain_struct = lister; }

std::string describe_fields(const void* data) {
  if (collector.plain_struct != nullptr && collector.fields.empty()) collector.plain_struct(data);
  std::string text;
  for (const NamedField& field : collector.fields) {
    // Only the data's own buffer is sure to outlive the function.
    constexpr std::ptrdiff_t kReach = 1 << 17;
    const std::ptrdiff_t offset = static_cast<const char*>(field.place) - static_cast<const char*>(data);
    if (field.place != nullptr && (offset < 0 || offset >= kReach)) continue;
    text += (text.empty() ? "" : ", ") + field.name + "=" + field_text(field);
  }
  return text;
}

void DataLayout::move_to(optiling::TilingDef& data, std::uint8_t* buffer) {
  data.data_ptr_ = buffer;
  for (const Field& field : data.layout_->fields) {
    if (field.member != 0) move_to(member_of(data, field), buffer + field.offset);
  }
}

void DataLayout::list(const optiling::TilingDef& data) {
  for (const Field& field : data.layout_->fields) {
    if (field.member == 0) {
      MemberNotes::add(field.name, field.type, data.data_ptr_ + field.offset, field.count);
      continue;
    }
    MemberNotes::open(field.name);
    list(member_of(data, field));
    MemberNotes::close();
  }
}

}  // namespace infercheck::host

namespace optiling {

using namespace infercheck::host;

TilingDef::TilingDef() = default;
TilingDef::TilingDef(const TilingDef&) = default;
TilingDef& TilingDef::operator=(const TilingDef&) = default;
TilingDef::~TilingDef() = default;

size_t TilingDef::AddField(const char* name, FieldType type, size_t count) {
  constexpr std::size_t kUsualFields = 32;
  const size_t offset = align(data_size_, type.width);
  data_size_ = offset + count * type.width;
  if (layout_->fields.empty()) layout_->fields.reserve(kUsualFields);
  layout_->fields.push_back({name, offset, type, count});
  return offset;
}

size_t TilingDef::AddStruct(const char* name, TilingDef& member) {
  const size_t offset = align(data_size_, kStructAlignment);
  data_size_ = offset + member.data_size_;
  layout_->fields.push_back(
      {name, offset, {}, 1, reinterpret_cast<char*>(&member) - reinterpret_cast<char*>(this)});
  return offset;
}

void TilingDef::Finish(const char* name, bool has_own_buffer, void* buffer) {
  class_name_ = name;
  data_size_ = align(data_size_, kStructAlignment);
  if (buffer != nullptr) SetDataPtr(buffer);
  if (!has_own_buffer) return;
  layout_->own_buffer.reset(new uint8_t[data_size_]());
  DataLayout::move_to(*this, layout_->own_buffer.get());
}

void TilingDef::SetDataPtr(void* buffer) {
  layout_->own_buffer.reset();
  DataLayout::move_to(*this, static_cast<uint8_t*>(buffer));
  list_if_watched(*this, true);
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) {
  if (layout_->own_buffer == nullptr || data_size_ == 0) return;
  if (memcpy_s(buffer, capacity, data_ptr_, data_size_) != EOK)
    OP_LOGE(class_name_, "tiling data of %zu bytes do not fit into %zu", data_size_, capacity);
  list_if_watched(*this, false);
}

}  // namespace optiling
