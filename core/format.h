#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// A tensor's layout, by CANN's value. Only the formats that code refers to are named here.
enum class Format : std::int32_t {
  nchw = 0,
  nhwc = 1,
  nd = 2,
  nc1hwc0 = 3,
  chwn = 14,
  hwcn = 16,
  ndhwc = 27,
  fractal_nz = 29,
  ncdhw = 30,
  dhwcn = 31,
  ndc1hwc0 = 32,
  dhwnc = 36,
  ncl = 47,
};

/// CANN's name without its prefix, as in `NCHW`; `format(N)` for any other value.
std::string to_text(Format format);

/// Reads every primary format of CANN, with or without `FORMAT_`, in any letter case.
std::optional<Format> parse_format(std::string_view name);

/// The name of every primary format, for suggestions.
std::vector<std::string> format_names();

}  // namespace infercheck
