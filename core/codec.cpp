#include "core/codec.h"

#include <cstring>
#include <numeric>
#include <type_traits>

namespace infercheck {
namespace {

// Writer and Reader have one interface, so that the layout is written down once, in `transfer`.

class Writer {
 public:
  explicit Writer(std::span<std::uint8_t> bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <typename T>
  void scalar(const T& value) {
    if (static_cast<std::size_t>(end_ - next_) < sizeof value) [[unlikely]] {
      ok_ = false;
      return;
    }
    std::memcpy(next_, &value, sizeof value);
    next_ += sizeof value;
  }
  void flag(bool value) { scalar(static_cast<std::uint8_t>(value)); }
  void size(const Shape& shape) { scalar(static_cast<std::uint8_t>(shape.rank())); }
  template <typename Items>
  void size(const Items& items) {
    ok_ &= items.size() <= UINT16_MAX;
    scalar(static_cast<std::uint16_t>(items.size()));
  }
  template <typename T>
  void optional(const std::optional<T>& value) {
    flag(value.has_value());
    if (value) scalar(*value);
  }

  std::uint8_t* end_of_data() const { return ok_ ? next_ : nullptr; }

 private:
  std::uint8_t* next_;
  std::uint8_t* end_;
  bool ok_ = true;
};

class Reader {
 public:
  explicit Reader(std::span<const std::uint8_t> bytes)
      : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <typename T>
  void scalar(T& value) {
    if (left() < sizeof value) [[unlikely]] {
      ok_ = false;
      return;
    }
    std::memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
  }
  void flag(bool& value) { value = count<std::uint8_t>(1) != 0; }
  void size(Shape& shape) { shape.set_rank(count<std::uint8_t>(kMaxRank)); }
  void size(std::string& text) {
    const std::size_t length = count<std::uint16_t>(left());
    if (length != text.size()) text.resize(length);
  }
  template <typename T>
  void size(List<T>& items) {
    items.resize_for_overwrite(count<std::uint16_t>(left()));
  }
  template <typename T>
  void optional(std::optional<T>& value) {
    value.reset();
    if (count<std::uint8_t>(1) != 0) scalar(value.emplace());
  }

  bool read_everything() const { return ok_ && next_ == end_; }

 private:
  std::size_t left() const { return end_ - next_; }
  template <typename T>
  std::size_t count(std::size_t most) {
    T value = 0;
    scalar(value);
    ok_ &= value <= most;
    return ok_ ? value : 0;
  }

  const std::uint8_t* next_;
  const std::uint8_t* end_;
  bool ok_ = true;
};

template <typename Stream, typename T>
[[gnu::always_inline]] inline void transfer(Stream& stream, T& value) {
  using Plain = std::remove_const_t<T>;
  const auto fields = [&](auto&... each) __attribute__((always_inline)) { (transfer(stream, each), ...); };
  if constexpr (std::is_same_v<Plain, bool>) {
    stream.flag(value);
  } else if constexpr (std::is_scalar_v<Plain> || std::is_same_v<Plain, Range>) {
    stream.scalar(value);
  } else if constexpr (std::is_same_v<Plain, Tensor>) {
    stream.optional(value.storage);
    fields(value.dtype, value.format, value.shape, value.constant, value.ints, value.floats, value.ranges);
  } else if constexpr (std::is_same_v<Plain, Attribute>) {
    fields(value.ints, value.floats, value.strings, value.row_sizes, value.tensors);
  } else if constexpr (std::is_same_v<Plain, OutputPreset>) {
    stream.optional(value.count);
    stream.optional(value.dtype);
    stream.optional(value.format);
  } else if constexpr (std::is_same_v<Plain, Case>) {
    fields(value.inputs, value.attributes, value.outputs, value.chip, value.debug_log, value.runs,
           value.tiler, value.deterministic);
  } else {
    stream.size(value);
    for (auto& item : value) transfer(stream, item);
  }
}

bool is_consistent(const Tensor& tensor) {
  if (!tensor.ranges.empty() && tensor.ranges.size() != tensor.shape.rank()) return false;
  if (!tensor.constant) {
    return tensor.shape.has_unknown_rank() ||
           std::ranges::all_of(tensor.shape, [](std::int64_t dim) { return dim >= kUnknownDim; });
  }
  const bool is_float = kFloatDTypes.contains(tensor.dtype);
  const auto values = static_cast<std::int64_t>(is_float ? tensor.floats.size() : tensor.ints.size());
  return (is_float || kIntegerDTypes.contains(tensor.dtype)) && tensor.shape.element_count() == values;
}

bool fits(const Attribute& value, AttributeType type) {
  const std::size_t cells = std::accumulate(value.row_sizes.begin(), value.row_sizes.end(), std::size_t{0});
  switch (type) {
    case AttributeType::integer:
    case AttributeType::boolean:
    case AttributeType::dtype:
      return value.ints.size() == 1;
    case AttributeType::floating:
      return value.floats.size() == 1;
    case AttributeType::string:
      return value.strings.size() == 1;
    case AttributeType::tensor:
      return value.tensors.size() == 1 && is_consistent(value.tensors[0]);
    case AttributeType::integer_table:
      return cells == value.ints.size();
    case AttributeType::floating_table:
      return cells == value.floats.size();
    default:
      return true;
  }
}

bool fits(const Case& c, const Signature& signature) {
  if (c.inputs.size() != signature.inputs.size() || c.attributes.size() != signature.attributes.size() ||
      c.outputs.size() != signature.outputs.size() || c.runs > kMaxRuns || c.tiler > Tiler::aclnn) {
    return false;
  }
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const Presence presence = signature.inputs[port].presence;
    const List<Tensor>& instances = c.inputs[port];
    if (instances.size() > (presence == Presence::dynamic ? kMaxInstances : 1)) return false;
    if (instances.empty() && presence == Presence::required) return false;
    if (!std::ranges::all_of(instances, is_consistent)) return false;
  }
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    if (!fits(c.attributes[index], signature.attributes[index].type)) return false;
  }
  return std::ranges::all_of(
      c.outputs, [](const OutputPreset& preset) { return preset.count.value_or(0) <= kMaxInstances; });
}

}  // namespace

std::size_t encode(const Case& c, std::span<std::uint8_t> bytes) {
  Writer writer(bytes);
  transfer(writer, c);
  return writer.end_of_data() == nullptr ? 0 : writer.end_of_data() - bytes.data();
}

bool decode(std::span<const std::uint8_t> bytes, const Signature& signature, Case& c) {
  Reader reader(bytes);
  transfer(reader, c);
  return reader.read_everything() && fits(c, signature);
}

}  // namespace infercheck
