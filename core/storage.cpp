#include "core/storage.h"

namespace infercheck {

std::optional<Shape> storage_shape(const Tensor& tensor, Format storage) {
  constexpr DTypeSet kBytes{DType::int8, DType::uint8, DType::boolean};
  constexpr std::int64_t kRows = 16;
  const std::int64_t block = kBytes.contains(tensor.dtype) ? 32 : 16;
  const auto count_blocks = [](std::int64_t dim, std::int64_t size) {
    return dim / size + (dim % size != 0 ? 1 : 0);
  };
  Shape shape = tensor.shape;
  const std::size_t rank = shape.rank();
  if (!shape.is_static()) return std::nullopt;

  if (storage == Format::fractal_nz) {
    if (rank < 2 || rank + 2 > kMaxRank) return std::nullopt;
    shape[rank - 2] = count_blocks(tensor.shape[rank - 1], block);
    shape[rank - 1] = count_blocks(tensor.shape[rank - 2], kRows);
    shape.push_back(kRows);
  } else {
    const bool is_image = storage == Format::nc1hwc0 && rank == 4;
    const bool is_volume = storage == Format::ndc1hwc0 && rank == 5;
    const bool ends_in_channels = tensor.format == (is_image ? Format::nhwc : Format::ndhwc);
    if ((!is_image && !is_volume) ||
        (!ends_in_channels && tensor.format != (is_image ? Format::nchw : Format::ncdhw)))
      return std::nullopt;
    const std::size_t channels = ends_in_channels ? rank - 1 : 1;
    shape.erase(channels);
    shape.insert(rank - 3, count_blocks(tensor.shape[channels], block));
  }
  shape.push_back(block);
  return shape;
}

}  // namespace infercheck
