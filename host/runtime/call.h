#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/case.h"
#include "core/outcome.h"
#include "exe_graph/runtime/range.h"
#include "exe_graph/runtime/tensor.h"

namespace infercheck::host {

/// What the hooks know of the running call. Only `chip` means anything unless `taking_notes` is set.
struct CallState {
  Outcome* outcome = nullptr;
  /// The mask in the outcome's notes that suits the running function.
  std::uint64_t* attributes_read = nullptr;
  std::int64_t poison = 0;
  std::string_view chip = kDefaultChip;

  /// Set while a reason is wanted, and is missing or is a format that came without its arguments.
  bool message_pending = false;

  /// The objects whose writes are noted. A range function has two shapes per output.
  std::span<const gert::Shape> output_shapes;
  std::span<const gert::Range<gert::Shape>> output_ranges;
  std::span<const gert::Tensor> inputs;
  /// Where a function last had the means to write to an input's shape.
  Site input_touched = kNoSite;

  /// The latest shapes that were made by copying, whose slots past the rank CANN leaves uninitialised.
  std::array<const gert::Shape*, 8> copies{};
  std::size_t copy_count = 0;
};

extern CallState running_call;

/// The chip that a tree's test has chosen; empty if none has.
extern std::string chip_of_tests;

/// The last thing that note_missing heard of; empty if there is none.
extern std::array<char, 256> last_missing;

/// Forgets the running call, which may have been abandoned, so that no hook reaches its outcome.
void end_call();

/// The chip of the running call. Notes that it was asked for.
std::string_view read_chip();

}  // namespace infercheck::host
