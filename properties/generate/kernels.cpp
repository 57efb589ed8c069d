#include <bit>

#include "core/chip.h"
#include "core/storage.h"
#include "properties/generate/fields.h"
#include "properties/generate/generator.h"

// What the generator does for a case that is tiled: it needs a kernel, and the sizes that matter are the
// chip's.
namespace infercheck::properties {
namespace {

bool takes_any(Format format) {
  return format == Format::nd || std::ranges::contains(kStorageFormats, format);
}

std::size_t count_misfits(const Kernel& kernel, const Case& c) {
  std::size_t count = 0;
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t) {
    const DTypeSet dtypes = kernel.dtypes.inputs[port];
    const Format format = kernel.input_formats[port];
    count += (dtypes.empty() || dtypes.contains(tensor.dtype) ? 0 : 2) +
             (format == Format::nd || format == tensor.format ? 0 : 1);
  });
  return count;
}

}  // namespace

void Generator::use_kernel(const Kernel& kernel, Case& c) const {
  c.chip = kernel.chip;
  for_each_tensor(c, [&](Tensor& tensor, std::size_t port, std::size_t) {
    const DTypeSet dtypes = kernel.dtypes.inputs[port];
    if (!dtypes.empty() && !dtypes.contains(tensor.dtype)) tensor.dtype = dtypes[0];
    if (!takes_any(kernel.input_formats[port])) tensor.format = kernel.input_formats[port];
  });
}

void Generator::aim_at_chip(const std::string& chip, Case& c) const {
  if (!c.is_tiled()) c.tiler = Tiler::graph;
  const auto nearest = std::ranges::min_element(domain_.signature.kernels, {}, [&](const Kernel& kernel) {
    return kernel.chip == chip ? count_misfits(kernel, c) : SIZE_MAX;
  });
  use_kernel(*nearest, c);
}

/// Tiling divides the work among cores, and a core's share into what fits its buffer. Faults lie where a
/// share or a remainder is 0, or where a row only just fits.
std::int64_t Generator::size_near_boundary(const Case& c) {
  const ChipSizes* chip = find_sizes(c.chip);
  const auto any_up_to = [&](int bits) {
    const std::int64_t low = std::int64_t{1} << random_.between(0, bits - 1);
    return random_.between(low, 2 * low);
  };
  if (chip == nullptr || random_.one_in(3)) return any_up_to(22);
  const std::int64_t cores = std::max(random_.one_in(4) ? chip->cube_cores : chip->vector_cores, 1U);
  const auto buffer =
      static_cast<std::int64_t>(chip->ub << 10) / (random_.between(1, 8) << random_.between(0, 3));
  const std::array<std::int64_t, 6> units{
      cores,  cores << random_.between(3, 8), std::int64_t{1} << random_.between(3, 8),
      buffer, buffer - any_up_to(13),         buffer * cores};
  const std::int64_t unit = random_.pick(units);
  const std::int64_t times = unit >= buffer / 2 || random_.one_in(2) ? 1 : any_up_to(6);
  return std::max<std::int64_t>(1, unit * times + random_.between(-1, 1));
}

}  // namespace infercheck::properties
