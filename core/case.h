#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/dtype.h"
#include "core/format.h"
#include "core/list.h"
#include "core/shape.h"

namespace infercheck {

/// What a function sees when neither the case nor an OpDef names another chip.
inline constexpr std::string_view kDefaultChip = "Ascend910B";

struct Tensor {
  DType dtype = DType::float32;
  Format format = Format::nd;

  Shape shape;
  /// A constant has a static shape, and one value per element in the list that suits its dtype.
  bool constant = false;
  List<std::int64_t> ints;
  List<double> floats;
  /// Empty, or one range per dim; a known dim's range is that dim alone.
  List<Range> ranges;
  /// How the device lays it out, if not in `format`. The storage shape follows from that (core/storage.h).
  std::optional<Format> storage;

  void drop_values() {
    constant = false;
    ints.clear();
    floats.clear();
  }
  bool operator==(const Tensor&) const = default;
};

/// An attribute's value; its type is in the signature. A scalar is a list of one.
struct Attribute {
  /// Integers, booleans (0 or 1) and dtypes (CANN's values).
  List<std::int64_t> ints;
  List<double> floats;
  List<std::string> strings;
  /// For a list of lists, whose numbers lie end to end in `ints` or `floats`.
  List<std::size_t> row_sizes;
  List<Tensor> tensors;

  bool operator==(const Attribute&) const = default;
};

/// What an output port holds before inference. An unset field follows from the inputs (core/presets.h).
struct OutputPreset {
  std::optional<std::size_t> count;
  std::optional<DType> dtype;
  std::optional<Format> format;

  bool operator==(const OutputPreset&) const = default;
};

/// Who calls the tiling function after inference, if anything does.
enum class Tiler : std::uint8_t {
  none,
  graph,  ///< The graph engine, or an aclnn entry that was written by hand. Both parse the compile info
          ///< first.
  aclnn,  ///< An aclnn entry that the build generates, which passes no compile info.
};

/// One call of an operator. The three lists run parallel to those of its Signature.
struct Case {
  /// Each port's instances: none if it is absent, any number if it is dynamic.
  List<List<Tensor>> inputs;
  List<Attribute> attributes;
  List<OutputPreset> outputs;
  /// Empty if the case names none.
  std::string chip;
  bool debug_log = false;
  /// How often the compiled node is executed, each time on what the last left. 0 is a call at compile time.
  std::uint16_t runs = 0;

  Tiler tiler = Tiler::none;
  /// Tiling is asked for a kernel whose results repeat.
  bool deterministic = false;

  bool is_tiled() const { return tiler != Tiler::none; }
  bool operator==(const Case&) const = default;
};

/// The most instances of one port, and the most values of one constant or attribute, that a case may have.
inline constexpr std::size_t kMaxInstances = 4096;
inline constexpr std::size_t kMaxValues = 65536;
inline constexpr std::size_t kMaxRuns = 4096;

/// Static cases in the search of one operator, and the most that it runs while coverage still grows.
inline constexpr std::uint64_t kDefaultBudget = 20'000;
inline constexpr std::uint64_t kDefaultMostCases = 8 * kDefaultBudget;

}  // namespace infercheck
