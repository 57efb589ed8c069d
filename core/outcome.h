#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/dtype.h"
#include "core/list.h"
#include "core/shape.h"

namespace infercheck {

/// One output instance, as a function or a model answers it.
struct Output {
  std::size_t port = 0;
  Shape shape;
  /// Absent if nothing inferred it.
  std::optional<DType> dtype;
  /// One per dim if a range function ran, else empty.
  List<Range> ranges;
  /// A rank above kMaxRank, which `shape` cannot hold; otherwise 0.
  std::uint64_t excess_rank = 0;

  bool operator==(const Output&) const = default;
};

/// A dim below -1, -2 inside a longer shape, or too high a rank.
inline bool is_malformed(const Output& output) {
  const Shape& shape = output.shape;
  return output.excess_rank != 0 ||
         (!shape.has_unknown_rank() &&
          std::ranges::any_of(shape, [](std::int64_t dim) { return dim < kUnknownDim; }));
}

/// A place in the code under test, cheap to take and to compare within one process. 0 is "unknown", and
/// kNoSite is "it did not happen".
using Site = std::uint32_t;
inline constexpr Site kNoSite = UINT32_MAX;

/// The last write to each part of an output.
struct OutputSites {
  Site rank = kNoSite;
  Site dtype = kNoSite;
  Site range = kNoSite;
  /// Meaningful where `dims_written` has the dim's bit.
  std::array<Site, kMaxRank> dims{};
  std::uint32_t dims_written = 0;
};

/// What the host saw a function do. Masks are by declared index; indices from 63 up share the top bit.
struct Notes {
  /// The first read of a dim past the rank, or of more bytes than an attribute or a constant has.
  Site overread = kNoSite;
  /// The first request for the values of an input that InputsDataDependency does not list.
  Site undeclared_read = kNoSite;
  std::size_t undeclared_port = 0;
  /// The last request for a list attribute's or a constant's data, through which an overread is invisible.
  Site raw_data_read = kNoSite;
  /// The first use of the value that uninitialised variables are filled with, and of what may be its 8- or
  /// 16-bit form.
  Site uninitialised_use = kNoSite;
  Site narrow_fill_use = kNoSite;
  /// The first dim that did not fit into a shape.
  Site dropped_dim = kNoSite;
  /// The first request for a storage shape.
  Site storage_read = kNoSite;
  /// Where an input was left changed. The port is past the last for an attribute.
  Site input_write = kNoSite;
  std::size_t written_port = 0;
  std::uint64_t attributes_read = 0;
  std::uint64_t attributes_read_for_dtype = 0;
  /// Whether an overread was of a dim.
  bool read_past_rank = false;
  bool read_format = false;
  bool read_output_preset = false;
  bool read_chip = false;
  /// A range function ran.
  bool inferred_ranges = false;
  /// With no range function, the inputs' minima and maxima gave no range.
  bool failed_at_bounds = false;
};

constexpr std::uint64_t mask_bit(std::size_t index) { return std::uint64_t{1} << (index < 63 ? index : 63); }

/// What a tiling function tells the runtime.
struct Launch {
  /// In place of the size of a workspace that was asked for and never given one.
  static constexpr std::uint64_t kUnwritten = 0xA5A5'A5A5'A5A5'A5A5;

  std::uint64_t key = 0;
  std::uint32_t block_dim = 0;
  List<std::uint64_t> workspaces;
  List<std::uint8_t> data;
  /// The data by name, where a reason would have been kept and the source names them.
  std::string fields;

  /// The operator has a seed, and may draw another for each call.
  bool is_random = false;

  /// The data, without what may differ between equal calls: all of a random operator's, and the upper half of
  /// an address, which a copied struct has in its padding.
  List<std::uint8_t> steady_data() const {
    List<std::uint8_t> steady = is_random ? List<std::uint8_t>() : data;
    for (std::size_t at = 4; at + 4 <= steady.size(); at += 8) {
      if (steady[at + 1] >= 0x50 && steady[at + 1] <= 0x7F && steady[at + 2] == 0 && steady[at + 3] == 0)
        steady[at] = steady[at + 1] = 0;
    }
    return steady;
  }
  /// Whether a function gave one answer twice.
  bool repeats(const Launch& other) const {
    return key == other.key && block_dim == other.block_dim && workspaces == other.workspaces &&
           (data == other.data || steady_data() == other.steady_data());
  }
  bool operator==(const Launch& other) const {
    return key == other.key && block_dim == other.block_dim && workspaces == other.workspaces &&
           data == other.data;
  }
};

/// What the host saw a tiling function do.
struct TilingNotes {
  /// The last call that set each.
  Site key = kNoSite;
  Site block_dim = kNoSite;
  Site workspace = kNoSite;
  Site data = kNoSite;
  /// The first 32-bit product that wrapped, or large number that was cut to fit a variable.
  Site size_lost = kNoSite;
  /// The key is one that the kernel's template arguments do not allow.
  bool key_lacks_kernel = false;
  /// The first error in the log is from asc-devkit.
  bool library_logged = false;
  bool read_output_shape = false;
  bool read_compile_info = false;
  bool read_deterministic = false;
};

struct TilingOutcome {
  enum class Stage : std::uint8_t {
    not_asked,
    not_reached,  ///< Inference gave no static shapes.
    no_kernel,    ///< The OpDef has none for its chip, dtypes and formats.
    called,
  };

  Stage stage = Stage::not_asked;
  /// The rest mean something only if it was called. It was given these outputs.
  List<Output> outputs;
  Launch launch;
  TilingNotes notes;

  bool was_called() const { return stage == Stage::called; }
};

enum class Status { accepted, rejected, crashed };

/// What a function made of a case.
struct Outcome {
  Status status = Status::rejected;
  /// For an accepted case, every output instance in order, and where each was written.
  List<Output> outputs;
  List<OutputSites> writes;
  /// A crash's kind (core/crash.h), or the first logged error when it was asked for.
  std::string reason;
  /// Where the function crashed, or first logged an error.
  Site site = kNoSite;
  Notes notes;
  /// Once tiling is called, the status, the reason and the site are its own.
  TilingOutcome tiling;

  bool accepted() const { return status == Status::accepted; }
};

}  // namespace infercheck
