#include "core/dtype.h"

#include <array>
#include <utility>

#include "core/text/spelling.h"

namespace infercheck {
namespace {

// By value. CANN leaves 5 unused.
// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "float32", "float16", "int8", "int32", "uint8", "", "int16", "uint16", "uint32", "int64", "uint64",
    "float64", "bool", "string", "dual_sub_int8", "dual_sub_uint8", "complex64", "complex128", "qint8",
    "qint16", "qint32", "quint8", "quint16", "resource", "string_ref", "dual", "variant", "bfloat16",
    "undefined", "int4", "uint1", "int2", "uint2", "complex32", "hifloat8", "float8_e5m2", "float8_e4m3fn",
    "float8_e8m0", "float6_e3m2", "float6_e2m3", "float4_e2m1", "float4_e1m2", "hifloat4",
});
// clang-format on
static_assert(kNames.size() == static_cast<std::size_t>(DType::hifloat4) + 1);

constexpr auto kAliases = std::to_array<std::pair<std::string_view, DType>>({
    {"float", DType::float32},
    {"fp32", DType::float32},
    {"fp16", DType::float16},
    {"half", DType::float16},
    {"bf16", DType::bfloat16},
    {"double", DType::float64},
    {"fp64", DType::float64},
    {"hif8", DType::hifloat8},
    {"fp8_e5m2", DType::float8_e5m2},
    {"fp8_e4m3fn", DType::float8_e4m3fn},
    {"fp8_e8m0", DType::float8_e8m0},
    {"fp4_e2m1", DType::float4_e2m1},
    {"fp4_e1m2", DType::float4_e1m2},
});

}  // namespace

std::string to_text(DType dtype) {
  const auto value = static_cast<std::size_t>(dtype);
  if (value < kNames.size() && !kNames[value].empty()) return std::string(kNames[value]);
  return "dtype(" + std::to_string(static_cast<std::int32_t>(dtype)) + ")";
}

std::string to_text(DTypeSet dtypes) {
  std::string text;
  for (std::size_t i = 0; i < dtypes.size(); ++i)
    text += (i == 0 ? "" : i + 1 == dtypes.size() ? " or " : ", ") + to_text(dtypes[i]);
  return text;
}

std::optional<DType> parse_dtype(std::string_view name) {
  name = without_prefix(name, "DT_");
  if (name.empty()) return std::nullopt;
  for (std::size_t value = 0; value < kNames.size(); ++value) {
    if (equal_ignoring_case(name, kNames[value])) return static_cast<DType>(value);
  }
  for (const auto& [alias, dtype] : kAliases) {
    if (equal_ignoring_case(name, alias)) return dtype;
  }
  return std::nullopt;
}

std::vector<std::string> dtype_names() {
  std::vector<std::string> names(kNames.begin(), kNames.end());
  std::erase(names, "");
  return names;
}

}  // namespace infercheck
