#include "host/runtime/block.h"

#include <algorithm>

#include "graph/types.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/fp16.h"

namespace infercheck::host {
namespace {

template <typename T, typename Values>
void put_values(Packer& packer, const Values& values) {
  packer.put_all<T>(values);
  packer.put_gap<T>();
}

}  // namespace

void Packer::put_constant(const Tensor& tensor) {
  switch (tensor.dtype) {
    case DType::int64:
    case DType::uint64:
      return put_values<std::int64_t>(*this, tensor.ints);
    case DType::int32:
    case DType::uint32:
      return put_values<std::int32_t>(*this, tensor.ints);
    case DType::int16:
    case DType::uint16:
      return put_values<std::int16_t>(*this, tensor.ints);
    case DType::boolean:
      return put_values<bool>(*this, tensor.ints);
    case DType::float64:
      return put_values<double>(*this, tensor.floats);
    case DType::float32:
      return put_values<float>(*this, tensor.floats);
    case DType::float16:
      return put_values<Ops::Base::fp16_t>(*this, tensor.floats);
    case DType::bfloat16:
      return put_values<Ops::Base::bfloat16>(*this, tensor.floats);
    default:
      return put_values<std::int8_t>(*this, tensor.ints);
  }
}

std::size_t constant_size(const Tensor& tensor) {
  const bool is_float = kFloatDTypes.contains(tensor.dtype);
  if (!is_float && !kIntegerDTypes.contains(tensor.dtype)) return tensor.ints.size();
  const std::size_t width = ge::GetSizeByDataType(static_cast<ge::DataType>(tensor.dtype));
  return width * (is_float ? tensor.floats.size() : tensor.ints.size());
}

void Block::renew(std::size_t needed) {
  if (needed > capacity_) {
    capacity_ = 0;
    bytes_ = std::make_unique<std::byte[]>(2 * needed);
    capacity_ = 2 * needed;
  }
  std::fill_n(bytes_.get() + capacity_ - Packer::kGap, Packer::kGap, std::byte{0});
}

}  // namespace infercheck::host
