#include "graph/types.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "core/dtype.h"
#include "core/format.h"
#include "graph/utils/type_utils.h"

namespace ge {

const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM};
const std::vector<int64_t> UNKNOWN_RANK{UNKNOWN_DIM_NUM};
const std::vector<int64_t> DUMMY_SHAPE{-3};

namespace {

constexpr int32_t kSubFormatMask = 0xffff;
constexpr int32_t kC0Mask = 0xf;

/// Empty for a value without a name.
std::string spell(DataType dtype) {
  if (dtype == DT_FLOAT) return "DT_FLOAT";
  if (dtype == DT_DOUBLE) return "DT_DOUBLE";
  std::string name = infercheck::to_text(static_cast<infercheck::DType>(dtype));
  if (!infercheck::parse_dtype(name) || name.ends_with(')')) return "";
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return "DT_" + name;
}

std::string spell(Format format) {
  if (format == FORMAT_RESERVED) return "FORMAT_RESERVED";
  if (format == FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS) return "DECONV_SP_STRIDE8_TRANS";
  constexpr std::string_view kDropped = "HASHTABLE_";
  const std::string name = infercheck::to_text(static_cast<infercheck::Format>(format));
  return name.starts_with(kDropped) ? name.substr(kDropped.size()) : name;
}

/// By value.
template <typename Enum, Enum kEnd>
const std::array<std::string, kEnd>& names() {
  static const auto kNames = [] {
    std::array<std::string, kEnd> all;
    for (size_t value = 0; value < all.size(); ++value) all[value] = spell(static_cast<Enum>(value));
    return all;
  }();
  return kNames;
}

template <typename Enum, Enum kEnd>
const char* name_of(uint32_t value, const char* otherwise) {
  const auto& all = names<Enum, kEnd>();
  return value < all.size() && !all[value].empty() ? all[value].c_str() : otherwise;
}

template <typename Enum, Enum kEnd>
Enum value_of(std::string_view name, Enum otherwise) {
  const auto& all = names<Enum, kEnd>();
  const auto found = std::find(all.begin(), all.end(), name);
  return found == all.end() || name.empty() ? otherwise : static_cast<Enum>(found - all.begin());
}

}  // namespace

int GetSizeByDataType(DataType dtype) {
  switch (dtype) {
    case DT_INT8:
    case DT_UINT8:
    case DT_BOOL:
    case DT_QINT8:
    case DT_QUINT8:
    case DT_DUAL_SUB_INT8:
    case DT_DUAL_SUB_UINT8:
    case DT_HIFLOAT8:
    case DT_FLOAT8_E5M2:
    case DT_FLOAT8_E4M3FN:
    case DT_FLOAT8_E8M0:
      return 1;
    case DT_FLOAT16:
    case DT_BF16:
    case DT_INT16:
    case DT_UINT16:
    case DT_QINT16:
    case DT_QUINT16:
      return 2;
    case DT_FLOAT:
    case DT_INT32:
    case DT_UINT32:
    case DT_QINT32:
    case DT_COMPLEX32:
      return 4;
    case DT_DUAL:
      return 5;
    case DT_DOUBLE:
    case DT_INT64:
    case DT_UINT64:
    case DT_COMPLEX64:
    case DT_RESOURCE:
    case DT_VARIANT:
      return 8;
    case DT_COMPLEX128:
      return 16;
    case DT_UINT1:
      return kDataTypeSizeBitOffset + 1;
    case DT_INT2:
    case DT_UINT2:
      return kDataTypeSizeBitOffset + 2;
    case DT_INT4:
    case DT_FLOAT4_E2M1:
    case DT_FLOAT4_E1M2:
    case DT_HIFLOAT4:
      return kDataTypeSizeBitOffset + 4;
    case DT_FLOAT6_E3M2:
    case DT_FLOAT6_E2M3:
      return kDataTypeSizeBitOffset + 6;
    default:
      return -1;
  }
}

int64_t GetSizeInBytes(int64_t element_count, DataType dtype) {
  uint32_t length = 0;
  if (element_count < 0 || !TypeUtils::GetDataTypeLength(dtype, length)) return -1;
  const bool in_bits = length > kDataTypeSizeBitOffset;
  int64_t total = 0;
  if (__builtin_mul_overflow(element_count, length % kDataTypeSizeBitOffset, &total)) return -1;
  return in_bits ? total / 8 + (total % 8 != 0 ? 1 : 0) : total;
}

int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
int32_t GetSubFormat(int32_t format) { return format >> kBitNumOfOneByte & kSubFormatMask; }
int32_t GetC0Format(int32_t format) { return format >> kBitThreeBytes & kC0Mask; }
int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }
bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
int32_t GetFormatFromSub(int32_t primary, int32_t sub) {
  return GetPrimaryFormat(primary) | (sub & kSubFormatMask) << kBitNumOfOneByte;
}
int32_t GetFormatFromC0(int32_t format, int32_t c0) {
  return GetFormatFromSubAndC0(format, GetSubFormat(format), c0);
}
int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0) {
  return GetFormatFromSub(primary, sub) | (c0 & kC0Mask) << kBitThreeBytes;
}
const char_t* GetFormatName(Format format) { return name_of<Format, FORMAT_END>(format, "UNKNOWN"); }

AscendString::AscendString(const char_t* text) : text_(text == nullptr ? "" : text) {}
AscendString::AscendString(const char_t* text, size_t length) {
  if (text != nullptr) text_.assign(text, length);
}
const char_t* AscendString::GetString() const { return text_.c_str(); }

std::string TypeUtils::DataTypeToSerialString(DataType dtype) {
  return name_of<DataType, DT_MAX>(dtype, "UNDEFINED");
}

std::string TypeUtils::FormatToSerialString(Format format) {
  const char* primary = name_of<Format, FORMAT_END>(GetPrimaryFormat(format), nullptr);
  if (primary == nullptr) return "RESERVED";
  return HasSubFormat(format) ? primary + (":" + std::to_string(GetSubFormat(format))) : primary;
}

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  return value_of<DataType, DT_MAX>(name, DT_UNDEFINED);
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  const size_t colon = name.find(':');
  const Format primary =
      value_of<Format, FORMAT_END>(std::string_view(name).substr(0, colon), FORMAT_RESERVED);
  if (colon == std::string::npos || primary == FORMAT_RESERVED) return primary;
  return static_cast<Format>(GetFormatFromSub(primary, std::atoi(name.c_str() + colon + 1)));
}

Format TypeUtils::DataFormatToFormat(const std::string& name) {
  const Format format = SerialStringToFormat(name);
  for (const Format plain : {FORMAT_NCHW, FORMAT_NHWC, FORMAT_NDHWC, FORMAT_NCDHW, FORMAT_ND}) {
    if (GetPrimaryFormat(format) == plain) return format;
  }
  return FORMAT_RESERVED;
}

AscendString TypeUtils::DataTypeToAscendString(const DataType& dtype) {
  return DataTypeToSerialString(dtype).c_str();
}
AscendString TypeUtils::FormatToAscendString(const Format& format) {
  return FormatToSerialString(format).c_str();
}
DataType TypeUtils::AscendStringToDataType(const AscendString& name) {
  return SerialStringToDataType(name.GetString());
}
Format TypeUtils::AscendStringToFormat(const AscendString& name) {
  return SerialStringToFormat(name.GetString());
}
Format TypeUtils::DataFormatToFormat(const AscendString& name) {
  return DataFormatToFormat(std::string(name.GetString()));
}

bool TypeUtils::GetDataTypeLength(DataType dtype, uint32_t& length) {
  constexpr int kStringHeader = 16;
  const int size = dtype == DT_STRING || dtype == DT_STRING_REF ? kStringHeader : GetSizeByDataType(dtype);
  if (size > 0) length = size;
  return size > 0;
}

}  // namespace ge
