#include "host/runtime/call.h"

#include <algorithm>
#include <cstdio>

#include "core/crash.h"
#include "core/fill.h"
#include "host/runtime/frames.h"
#include "host/runtime/site.h"
#include "infercheck/logging.h"

namespace infercheck::host {

bool taking_notes = false;
CallState running_call;
std::string chip_of_tests;
std::array<char, 256> last_missing{};

namespace {

/// The index of the item that holds the address; past the last if none does.
template <typename T>
std::size_t index_in(std::span<const T> items, const void* address) {
  return (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(items.data())) /
         sizeof(T);
}

/// Null unless the shape is an output of the shape function.
OutputSites* sites_of(const gert::Shape* shape) {
  const std::size_t index = index_in(running_call.output_shapes, shape);
  const bool found = index < running_call.output_shapes.size() && running_call.output_ranges.empty();
  return found ? &running_call.outcome->writes[index] : nullptr;
}

/// For a write to any other shape.
void note_other_write(const gert::Shape* shape) {
  CallState& call = running_call;
  if (const std::size_t end = index_in(call.output_shapes, shape); end < call.output_shapes.size()) {
    call.outcome->writes[end / 2].range = current_site();
  } else if (index_in(call.inputs, shape) < call.inputs.size()) {
    call.input_touched = current_site();
  }
}

[[gnu::always_inline]] inline void note_first(Site Notes::* what) {
  if (taking_notes && running_call.outcome->notes.*what == kNoSite)
    running_call.outcome->notes.*what = current_site();
}

void note_read_past_rank() {
  note_overread();
  running_call.outcome->notes.read_past_rank = true;
}

/// Raising the rank of a copy exposes slots that nothing initialised.
void note_growth(const gert::Shape* shape) {
  const auto copies =
      std::span(running_call.copies).first(std::min(running_call.copy_count, running_call.copies.size()));
  if (std::find(copies.begin(), copies.end(), shape) != copies.end()) note_read_past_rank();
}

constexpr std::uint32_t dims_below(std::size_t rank) { return (1U << std::min(rank, kMaxRank)) - 1; }

/// CANN's operator[] checks nothing. Just before the dims lies the rank, and just after them spare bytes.
template <typename Slot>
Slot& unchecked_slot(std::span<Slot> slots, std::size_t axis) {
  if (axis >= slots.size() && axis != SIZE_MAX) abandon_call("shape-overrun");
  return *(slots.data() + static_cast<std::ptrdiff_t>(axis));
}

}  // namespace

void end_call() {
  taking_notes = false;
  debug_log = false;
  running_call.chip = kDefaultChip;
}

std::string_view read_chip() {
  if (taking_notes) running_call.outcome->notes.read_chip = true;
  return running_call.chip;
}

void note_overread() { note_first(&Notes::overread); }

void note_dropped_dim() { note_first(&Notes::dropped_dim); }

void note_storage_read() { note_first(&Notes::storage_read); }

void note_fill(std::int64_t value) {
  if (std::ranges::contains(kWideFills, value)) note_first(&Notes::uninitialised_use);
  if (is_narrow_fill(value)) note_first(&Notes::narrow_fill_use);
}

void note_raw_data_read() { running_call.outcome->notes.raw_data_read = current_site(); }

void note_format_read() { running_call.outcome->notes.read_format = true; }

void note_range_write(const void* range) {
  const std::size_t index = index_in(running_call.output_ranges, range);
  if (index < running_call.output_ranges.size()) running_call.outcome->writes[index].range = current_site();
}

void note_missing(const char* what) { std::snprintf(last_missing.data(), last_missing.size(), "%s", what); }

void unsupported() { abandon_call(crash::kUnsupportedApi); }

}  // namespace infercheck::host

namespace gert {

using namespace infercheck::host;
using infercheck::kNoSite;
using infercheck::OutputSites;

void Shape::Overrun() { abandon_call("shape-overrun"); }

void Shape::NotedCopy(const Shape& other) {
  if (watching_frames()) require_live_frame(&other);
  if (other.rank_ > kSlots) Overrun();
  for (std::size_t axis = other.rank_; axis < kMaxDimNum; ++axis) slots_[axis] = running_call.poison;
  CopyDims(other);
  running_call.copies[running_call.copy_count++ % running_call.copies.size()] = this;
}

Shape& Shape::NotedAssignment(const Shape& other, const void* caller) {
  if (this == &other) return *this;
  if (watching_frames()) require_live_frame(&other);
  if (other.rank_ > kSlots) Overrun();
  CopyDims(other);
  OutputSites* const sites = sites_of(this);
  if (sites == nullptr) {
    note_other_write(this);
    return *this;
  }
  const OutputSites* const source = sites_of(&other);
  const infercheck::Site site = current_site(caller);
  const std::uint32_t copied = dims_below(rank_);
  sites->rank = source != nullptr && source->rank == kNoSite ? kNoSite : site;
  sites->dims_written &= ~copied;
  sites->dims_written |= source != nullptr ? source->dims_written & copied : copied;
  std::fill_n(sites->dims.begin(), std::min(rank_, kMaxDimNum), site);
  return *this;
}

void Shape::NoteRankWrite(size_t rank, const void* caller) {
  if (OutputSites* const sites = sites_of(this)) {
    sites->rank = current_site(caller);
    return;
  }
  note_other_write(this);
  if (rank > rank_) note_growth(this);
}

void Shape::NoteDimWrite(size_t axis, size_t least_rank, const void* caller) {
  if (OutputSites* const sites = sites_of(this)) {
    sites->dims[axis] = current_site(caller);
    sites->dims_written |= 1U << axis;
    if (least_rank > rank_) sites->rank = sites->dims[axis];
    return;
  }
  note_other_write(this);
  if (axis > rank_) note_growth(this);
}

// The caller may read or write the slot, so both are noted.
int64_t& Shape::NotedSlot(size_t axis, const void* caller) {
  if (axis >= rank_) NoteReadPastRank();
  if (axis < kMaxDimNum) {
    NoteDimWrite(axis, 0, caller);
  } else {
    note_other_write(this);
  }
  return unchecked_slot<int64_t>(slots_, axis);
}

// An output's slots start at 0 with any poison, so reading them is no overread.
void Shape::NoteReadPastRank() const {
  if (taking_notes && index_in(running_call.output_shapes, this) >= running_call.output_shapes.size()) {
    note_read_past_rank();
  }
}

const int64_t& Shape::SlotPastRank(size_t axis) const {
  NoteReadPastRank();
  const int64_t& slot = unchecked_slot<const int64_t>(slots_, axis);
  return axis >= kMaxDimNum && taking_notes && running_call.poison != 0 ? running_call.poison : slot;
}

void TensorData::NoteRequest() const {
  infercheck::Notes& notes = running_call.outcome->notes;
  if (address_ != nullptr) note_raw_data_read();
  if (undeclared_port_ != kDeclared && notes.undeclared_read == kNoSite) {
    notes.undeclared_read = current_site();
    notes.undeclared_port = undeclared_port_;
  }
}

void Tensor::NoteTypedRequest(size_t width) const {
  data_.NoteRequest();
  if (data_.address_ != nullptr && static_cast<int>(width) > ge::GetSizeByDataType(dtype_)) note_overread();
}

}  // namespace gert
