#include "host/runtime/outputs.h"

#include "core/presets.h"
#include "host/runtime/call.h"
#include "host/runtime/site.h"

namespace infercheck::host {

Outputs::Outputs(const Signature& signature, bool infers_dtypes, NodeView& view)
    : signature_(signature), infers_dtypes_(infers_dtypes), view_(view), ports_(signature.outputs.size()) {
  view_.output_ports = ports_.data();
  view_.output_port_count = ports_.size();
  view_.outputs = this;
}

void Outputs::clear(gert::Shape& shape) {
  shape.rank_ = 0;
  __builtin_memset_inline(shape.slots_, 0, sizeof shape.slots_);
}

void Outputs::lay_out(const Case& c) {
  std::uint32_t total = 0;
  for (std::size_t port = 0; port < view_.output_port_count; ++port) {
    const bool is_dynamic = signature_.outputs[port].presence == Presence::dynamic;
    const std::uint32_t count = is_dynamic ? output_count(signature_, c, port) : 1;
    ports_[port] = {total, count};
    total += count;
  }
  if (total > shapes_.size()) {
    // The last call may have left ranks that are unsafe to copy.
    shapes_.clear();
    shapes_.resize(total);
  }
  view_.output_shapes = shapes_.data();
  view_.output_count = total;
  case_ = &c;
  outcome_ = nullptr;
  clear_shapes();
}

void Outputs::clear_shapes() {
  for (std::size_t index = 0; index < view_.output_count; ++index) clear(shapes_[index]);
  has_descs_ = false;
}

void Outputs::start_notes(Outcome& outcome) {
  outcome.writes.resize_for_overwrite(view_.output_count);
  for (OutputSites& sites : outcome.writes) {
    sites.rank = sites.dtype = sites.range = kNoSite;
    sites.dims_written = 0;
  }
  outcome.outputs.resize_for_overwrite(view_.output_count);
  for (std::size_t index = 0, port = 0; index < view_.output_count; ++index) {
    while (index >= ports_[port].GetInstanceStart() + ports_[port].GetInstanceNum()) ++port;
    outcome.outputs[index].port = port;
    outcome.outputs[index].dtype.reset();
  }
  if (outcome_ == nullptr) outcome_ = &outcome;
  running_call.output_shapes = {shapes_.data(), view_.output_count};
  running_call.output_ranges = {};
}

void Outputs::read_shapes(Outcome& outcome) const {
  for (std::size_t index = 0; index < view_.output_count; ++index) {
    const gert::Shape& shape = shapes_[index];
    const std::size_t rank = std::min(shape.rank_, kMaxRank);
    Output& output = outcome.outputs[index];

    output.ranges.clear();
    output.excess_rank = shape.rank_ > kMaxRank ? shape.rank_ : 0;
    output.shape.set_rank(rank);

    // What is not zero was written, if only through a raw pointer that leaves no site.
    OutputSites& sites = outcome.writes[index];
    if (rank != 0 && sites.rank == kNoSite) sites.rank = 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      output.shape[axis] = shape.slots_[axis];
      if ((sites.dims_written >> axis & 1) != 0 || shape.slots_[axis] == 0) continue;
      sites.dims_written |= 1U << axis;
      sites.dims[axis] = 0;
    }
  }
}

void Outputs::lay_out_ranges() {
  range_ends_.clear();
  range_ends_.resize(2 * view_.output_count);
  ranges_.resize(view_.output_count);
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    ranges_[index] = {&range_ends_[2 * index], &range_ends_[2 * index + 1]};
  }
  view_.output_ranges = ranges_.data();
  running_call.output_shapes = range_ends_;
  running_call.output_ranges = ranges_;
}

// As in the engine, the greatest shape says how many dims there are.
bool Outputs::read_ranges(Outcome& outcome) const {
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    const gert::Shape* const least = ranges_[index].GetMin();
    const gert::Shape* const greatest = ranges_[index].GetMax();
    if (least == nullptr || greatest == nullptr) return false;
    for (std::size_t axis = 0; axis < std::min(greatest->rank_, kMaxRank); ++axis) {
      outcome.outputs[index].ranges.push_back({least->slots_[axis], greatest->slots_[axis]});
    }
  }
  return true;
}

gert::CompileTimeTensorDesc& Outputs::desc(std::size_t index) {
  if (taking_notes) running_call.outcome->notes.read_output_preset = true;
  if (!has_descs_) {
    descs_.clear();
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      const DType fresh = infers_dtypes_ ? fresh_dtype(*case_, port) : preset_dtype(signature_, *case_, port);
      for (std::size_t left = ports_[port].GetInstanceNum(); left > 0; --left) {
        const DType dtype = outcome_ == nullptr ? preset_dtype(signature_, *case_, port)
                                                : outcome_->outputs[descs_.size()].dtype.value_or(fresh);
        descs_.emplace_back(static_cast<ge::DataType>(dtype),
                            static_cast<ge::Format>(preset_format(*case_, port)));
      }
    }
    has_descs_ = true;
  }
  return descs_[index];
}

ge::DataType Outputs::dtype(std::size_t index) {
  const std::optional<DType> set = running_call.outcome->outputs[index].dtype;
  return set ? static_cast<ge::DataType>(*set) : desc(index).GetDataType();
}

void Outputs::set_dtype(std::size_t index, ge::DataType dtype) {
  running_call.outcome->outputs[index].dtype = static_cast<DType>(dtype);
  running_call.outcome->writes[index].dtype = current_site();
}

}  // namespace infercheck::host
