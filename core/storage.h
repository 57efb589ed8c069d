#pragma once

#include <array>
#include <optional>

#include "core/case.h"

namespace infercheck {

/// The device's own layouts that a case can name.
inline constexpr std::array kStorageFormats{Format::nc1hwc0, Format::ndc1hwc0, Format::fractal_nz};

/// The tensor's shape in one of those. Nothing if its format, rank or unknown dims do not allow that.
std::optional<Shape> storage_shape(const Tensor& tensor, Format storage);

}  // namespace infercheck
