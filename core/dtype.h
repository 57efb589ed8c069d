#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// The values are CANN's. A function under test can answer with any other integer.
enum class DType : std::int32_t {
  float32 = 0,
  float16 = 1,
  int8 = 2,
  int32 = 3,
  uint8 = 4,
  int16 = 6,
  uint16 = 7,
  uint32 = 8,
  int64 = 9,
  uint64 = 10,
  float64 = 11,
  boolean = 12,
  string = 13,
  dual_sub_int8 = 14,
  dual_sub_uint8 = 15,
  complex64 = 16,
  complex128 = 17,
  qint8 = 18,
  qint16 = 19,
  qint32 = 20,
  quint8 = 21,
  quint16 = 22,
  resource = 23,
  string_ref = 24,
  dual = 25,
  variant = 26,
  bfloat16 = 27,
  undefined = 28,
  int4 = 29,
  uint1 = 30,
  int2 = 31,
  uint2 = 32,
  complex32 = 33,
  hifloat8 = 34,
  float8_e5m2 = 35,
  float8_e4m3fn = 36,
  float8_e8m0 = 37,
  float6_e3m2 = 38,
  float6_e2m3 = 39,
  float4_e2m1 = 40,
  float4_e1m2 = 41,
  hifloat4 = 42,
};

/// `float16`, `bool`...; `dtype(N)` for a value that CANN does not define.
std::string to_text(DType dtype);

/// Reads our names and CANN's (`DT_FLOAT`, `fp16`, `bf16`), in any letter case.
std::optional<DType> parse_dtype(std::string_view name);

/// Our name of every dtype, for suggestions.
std::vector<std::string> dtype_names();

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (const DType dtype : dtypes) insert(dtype);
  }

  constexpr void insert(DType dtype) { bits_ |= bit(dtype); }
  constexpr bool contains(DType dtype) const { return (bits_ & bit(dtype)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr std::size_t size() const { return std::popcount(bits_); }

  /// Members in ascending order of value.
  constexpr DType operator[](std::size_t index) const {
    std::uint64_t rest = bits_;
    for (; index > 0; --index) rest &= rest - 1;
    return static_cast<DType>(std::countr_zero(rest));
  }

  constexpr DTypeSet& operator|=(DTypeSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr DTypeSet& operator&=(DTypeSet other) {
    bits_ &= other.bits_;
    return *this;
  }
  constexpr bool operator==(const DTypeSet&) const = default;

 private:
  static constexpr std::uint64_t bit(DType dtype) {
    const auto value = static_cast<std::uint32_t>(dtype);
    return value < 64 ? std::uint64_t{1} << value : 0;
  }

  std::uint64_t bits_ = 0;
};

/// `float16, int8 or bool`.
std::string to_text(DTypeSet dtypes);

/// The dtypes whose constants are held in `Tensor::ints`, and in `Tensor::floats`. No other can be constant.
inline constexpr DTypeSet kIntegerDTypes{DType::int8,   DType::int16,  DType::int32,
                                         DType::int64,  DType::uint8,  DType::uint16,
                                         DType::uint32, DType::uint64, DType::boolean};
inline constexpr DTypeSet kFloatDTypes{DType::float16, DType::bfloat16, DType::float32, DType::float64};

/// Whether a constant of this integer dtype can hold the value. A uint64 constant stops at 2^63-1.
constexpr bool can_hold(DType dtype, std::int64_t value) {
  switch (dtype) {
    case DType::boolean:
      return value == 0 || value == 1;
    case DType::int8:
      return value >= INT8_MIN && value <= INT8_MAX;
    case DType::int16:
      return value >= INT16_MIN && value <= INT16_MAX;
    case DType::int32:
      return value >= INT32_MIN && value <= INT32_MAX;
    case DType::uint8:
      return value >= 0 && value <= UINT8_MAX;
    case DType::uint16:
      return value >= 0 && value <= UINT16_MAX;
    case DType::uint32:
      return value >= 0 && value <= UINT32_MAX;
    case DType::uint64:
      return value >= 0;
    default:
      return true;
  }
}

}  // namespace infercheck
