#include "core/format.h"

#include <array>

#include "core/text/spelling.h"

namespace infercheck {
namespace {

// By value.
// clang-format off
constexpr auto kFormatNames = std::to_array<std::string_view>({
    "NCHW", "NHWC", "ND", "NC1HWC0", "FRACTAL_Z", "NC1C0HWPAD", "NHWC1C0", "FSR_NCHW", "FRACTAL_DECONV",
    "C1HWNC0", "FRACTAL_DECONV_TRANSPOSE", "FRACTAL_DECONV_SP_STRIDE_TRANS", "NC1HWC0_C04", "FRACTAL_Z_C04",
    "CHWN", "FRACTAL_DECONV_SP_STRIDE8_TRANS", "HWCN", "NC1KHKWHWC0", "BN_WEIGHT", "FILTER_HWCK",
    "HASHTABLE_LOOKUP_LOOKUPS", "HASHTABLE_LOOKUP_KEYS", "HASHTABLE_LOOKUP_VALUE", "HASHTABLE_LOOKUP_OUTPUT",
    "HASHTABLE_LOOKUP_HITS", "C1HWNCoC0", "MD", "NDHWC", "FRACTAL_ZZ", "FRACTAL_NZ", "NCDHW", "DHWCN",
    "NDC1HWC0", "FRACTAL_Z_3D", "CN", "NC", "DHWNC", "FRACTAL_Z_3D_TRANSPOSE", "FRACTAL_ZN_LSTM",
    "FRACTAL_Z_G", "RESERVED", "ALL", "NULL", "ND_RNN_BIAS", "FRACTAL_ZN_RNN", "NYUV", "NYUV_A", "NCL",
    "FRACTAL_Z_WINO", "C1HWC0", "FRACTAL_NZ_C0_16", "FRACTAL_NZ_C0_32", "FRACTAL_NZ_C0_2", "FRACTAL_NZ_C0_4",
    "FRACTAL_NZ_C0_8",
});
// clang-format on

}  // namespace

std::string to_text(Format format) {
  const auto value = static_cast<std::size_t>(format);
  if (value < kFormatNames.size()) return std::string(kFormatNames[value]);
  return "format(" + std::to_string(static_cast<std::int32_t>(format)) + ")";
}

std::optional<Format> parse_format(std::string_view name) {
  name = without_prefix(name, "FORMAT_");
  for (std::size_t value = 0; value < kFormatNames.size(); ++value) {
    if (equal_ignoring_case(name, kFormatNames[value])) return static_cast<Format>(value);
  }
  return std::nullopt;
}

std::vector<std::string> format_names() { return {kFormatNames.begin(), kFormatNames.end()}; }

}  // namespace infercheck
