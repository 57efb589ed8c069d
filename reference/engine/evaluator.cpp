#include "reference/engine/evaluator.h"

#include <array>
#include <string>

#include "core/error.h"
#include "core/presets.h"
#include "reference/engine/binding.h"
#include "reference/engine/declaration.h"

namespace infercheck::reference {
namespace {

template <typename Named>
std::vector<std::uint64_t> keys_of(const std::vector<Named>& items) {
  std::vector<std::uint64_t> keys;
  keys.reserve(items.size());
  for (const Named& item : items) keys.push_back(Name::key_of(item.name));
  return keys;
}

Interval to_interval(Range range) {
  return {range.min, range.max == Range::kUnbounded ? kMaxSize : range.max};
}

Range to_range(Interval sizes) {
  const bool unbounded = sizes.max >= kMaxSize && !sizes.single();
  return {static_cast<std::int64_t>(sizes.min),
          unbounded ? Range::kUnbounded : static_cast<std::int64_t>(sizes.max)};
}

void forget_shape(Output& output) {
  output.shape.set_rank(1);
  output.shape[0] = kUnknownRank;
  output.ranges.clear();
}

void join(Output& joined, const Output& other) {
  if (joined.dtype != other.dtype) joined.dtype.reset();
  if (joined.shape.has_unknown_rank()) return;
  if (other.shape.has_unknown_rank() || joined.shape.rank() != other.shape.rank())
    return forget_shape(joined);
  for (std::size_t axis = 0; axis < joined.shape.rank(); ++axis) {
    if (joined.shape[axis] != other.shape[axis]) joined.shape[axis] = kUnknownDim;
    if (joined.ranges.empty()) continue;
    const Interval a = to_interval(joined.ranges[axis]);
    const Interval b = to_interval(other.ranges[axis]);
    joined.ranges[axis] = to_range({std::min(a.min, b.min), std::max(a.max, b.max)});
  }
}

/// From where the two disagree on the number of instances, the outputs are left open.
void join(Verdict& joined, const Verdict& other) {
  std::size_t count = 0;
  for (; count < std::min(joined.outputs.size(), other.outputs.size()); ++count) {
    if (joined.outputs[count].port != other.outputs[count].port) break;
    join(joined.outputs[count], other.outputs[count]);
  }
  joined.outputs.resize_for_overwrite(count);
  joined.open_outputs |= other.open_outputs;
}

/// No later path can widen such an answer, since dtypes never depend on dims or values.
bool says_no_shape(const Verdict& answer) {
  return std::ranges::all_of(answer.outputs,
                             [](const Output& output) { return output.shape.has_unknown_rank(); });
}

/// A function need not be able to read the values of a dtype that its operator does not declare.
bool has_unreadable_values(const Signature& signature, const Case& c) {
  for (std::size_t index = 0; index < c.inputs.size(); ++index) {
    const Port& port = signature.inputs[index];
    if (!port.data_dependent || port.dtypes.empty()) continue;
    for (const Tensor& tensor : c.inputs[index]) {
      if (!port.dtypes.contains(tensor.dtype)) return true;
    }
  }
  return false;
}

Output& add_output(Verdict& answer, std::size_t port, std::optional<DType> dtype) {
  answer.outputs.resize_for_overwrite(answer.outputs.size() + 1);
  Output& output = answer.outputs.back();
  output.port = port;
  output.dtype = dtype;
  output.excess_rank = 0;
  forget_shape(output);
  return output;
}

}  // namespace

Evaluator::Evaluator(const Family& family, const Signature& declared, const Signature& bound, Roles roles)
    : family_(family), roles_(std::move(roles)), signature_(bound) {
  if (family.rule == nullptr && family.rule_by_role == nullptr) {
    throw Error("the model of " + declared.op + " has no rule");
  }
  if (family.constraints.size() > kMaskBits) {
    throw Error("the model of " + declared.op + " has more than 64 constraints");
  }
  call_.input_keys_ = keys_of(declared.inputs);
  call_.attribute_keys_ = keys_of(declared.attributes);
  call_.output_keys_ = keys_of(declared.outputs);
  call_.operands_.resize(declared.inputs.size());
  call_.signature_ = &signature_;
  call_.solver_ = &solver_;
  call_.stopped_ = &solver_.stopped();
  for (const Port& port : declared.inputs) presences_.push_back(port.presence);
  for (const Clause& clause : family.constraints) declare(clause);
}

void Evaluator::declare(const Clause& clause) {
  const std::vector<std::string_view> chips = split_outside_brackets(clause.chips, ' ');
  const std::vector<std::string>& built_for = signature_.chips;
  const bool applies =
      chips.empty() || built_for.empty() ||
      std::find_first_of(chips.begin(), chips.end(), built_for.begin(), built_for.end()) != chips.end();
  const std::uint64_t mask = applies ? mask_bit(constraints_.size()) : 0;
  if (applies)
    constraints_.push_back({std::string(clause.label), clause.semantic, std::string(clause.statement)});
  if (clause.semantic) call_.semantic_ |= mask;
  if (!chips.empty()) chip_limits_.push_back({call_.masks_.size(), mask, chips});
  call_.label_keys_.push_back(Name::key_of(clause.label));
  call_.masks_.push_back(mask);
}

/// Whether the case has what the model requires, and leaves alone what only the operator declares.
bool Evaluator::is_modelled(const Case& c) const {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const bool absent = c.inputs[port].empty();
    if (port < presences_.size() ? absent && presences_[port] == Presence::required : !absent) return false;
  }
  // A rule cannot see the format that the node asks of an output, which may move that output's dims.
  for (const OutputPreset& preset : c.outputs) {
    if (preset.format) return false;
  }
  for (std::size_t index = call_.attribute_keys_.size(); index < c.attributes.size(); ++index) {
    const AttributeSpec& spec = signature_.attributes[index];
    if (c.attributes[index] != spec.default_value && !is_kernel_hint(spec)) return false;
  }
  return true;
}

Dims Evaluator::load_shape(const Tensor& tensor) {
  if (tensor.shape.has_unknown_rank()) return Dims::unknown_rank();
  has_ranges_ = has_ranges_ || !tensor.ranges.empty();
  const std::span<Dim> dims = solver_.allocate(tensor.shape.rank());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    dims[axis] = tensor.shape[axis];
    if (tensor.shape[axis] >= 0) continue;
    const Interval sizes = to_interval(axis < tensor.ranges.size() ? tensor.ranges[axis] : Range{});
    if (tensor.shape[axis] != kUnknownDim || sizes.empty()) {
      solver_.stop();
    } else {
      dims[axis] = solver_.unknown(sizes);
    }
  }
  return Solver::list(dims);
}

void Evaluator::load_inputs(const Case& c) {
  has_ranges_ = false;
  for (std::size_t port = 0; port < presences_.size(); ++port) {
    List<Operand>& operands = call_.operands_[port];
    operands.resize_for_overwrite(c.inputs[port].size());
    Operand* next = operands.begin();
    for (const Tensor& tensor : c.inputs[port]) std::construct_at(next++, load_shape(tensor), tensor);
  }
}

/// An answer that no shape can hold leaves the path unspecified.
void Evaluator::write_output(const Call::Result& result, Output& output) {
  if (!result.shape.rank().known()) return;
  if (result.shape.size() > static_cast<std::int64_t>(kMaxRank)) return solver_.stop();
  output.shape.set_rank(0);
  for (const Dim dim : result.shape) {
    const Interval sizes = intersect(solver_.interval(dim), {.min = 0});
    if (sizes.empty() || sizes.min > kMaxSize) return solver_.stop();
    output.shape.push_back(sizes.single() ? static_cast<std::int64_t>(sizes.min) : kUnknownDim);
    if (has_ranges_) output.ranges.push_back(to_range(sizes));
  }
}

void Evaluator::write_answer(const Case& c, Verdict& answer) {
  answer.outputs.clear();
  answer.open_outputs = 0;
  std::size_t written = 0;
  for (std::size_t port = 0; written < call_.results_.size(); ++port) {
    const std::size_t earlier = written;
    for (const Call::Result& result : call_.results_) {
      if (result.port != port) continue;
      write_output(result, add_output(answer, port, result.dtype));
      ++written;
    }
    if (written > earlier) continue;
    for (std::size_t open = output_count(signature_, c, port); open > 0; --open) {
      if (answer.outputs.size() >= kMaskBits) return;
      answer.open_outputs |= mask_bit(answer.outputs.size());
      add_output(answer, port, std::nullopt);
    }
  }
}

Validity Evaluator::run_path(const Case& c, Verdict& answer) {
  solver_.begin_path();
  call_.results_.clear();
  call_.reached_ = call_.broken_ = call_.undecided_ = 0;
  load_inputs(c);
  family_.rule != nullptr ? family_.rule(call_) : family_.rule_by_role(call_, roles_);
  solver_.propagate();
  if (solver_.contradicted()) call_.broken_ |= solver_.blame();
  if (solver_.contradicted() || (call_.broken_ & call_.semantic_) != 0) return Validity::invalid;
  if (has_unreadable_values(signature_, c)) solver_.stop();
  if (!solver_.stopped()) write_answer(c, answer);
  return solver_.stopped() ? Validity::unspecified : Validity::valid;
}

void Evaluator::count_path(Tally& tally) const {
  ++tally.paths;
  tally.met_by_all &= call_.reached_ & ~call_.broken_ & ~call_.undecided_;
  tally.broken_by_all &= call_.broken_;
  tally.broken_by_any |= call_.broken_;
}

void Evaluator::evaluate(const Case& c, Verdict& verdict) {
  verdict.validity = Validity::unspecified;
  verdict.met = verdict.broken = verdict.open_outputs = 0;
  verdict.outputs.clear();
  if (!is_modelled(c)) return;
  for (const auto& [label, mask, chips] : chip_limits_) {
    call_.masks_[label] = std::find(chips.begin(), chips.end(), c.chip) != chips.end() ? mask : 0;
  }
  call_.case_ = &c;
  call_.broken_before_forks_ = 0;
  solver_.begin_case();

  std::array<Tally, 3> tallies;
  auto& [valid, invalid, unspecified] = tallies;
  bool paths_remain = true;
  while (paths_remain && (valid.paths == 0 || !says_no_shape(verdict))) {
    const Validity validity = run_path(c, valid.paths == 0 ? verdict : later_answer_);
    if (validity == Validity::valid && valid.paths > 0) join(verdict, later_answer_);
    count_path(tallies[static_cast<std::size_t>(validity)]);
    paths_remain = solver_.next_path();
  }

  const bool saw_all = !paths_remain && !solver_.incomplete();
  if (valid.paths > 0) {
    verdict.validity = Validity::valid;
    verdict.met = valid.met_by_all & (saw_all ? UINT64_MAX : call_.semantic_);
    verdict.broken = saw_all ? valid.broken_by_all : call_.broken_before_forks_;
    if (!saw_all) std::for_each(verdict.outputs.begin(), verdict.outputs.end(), forget_shape);
    return;
  }
  verdict.outputs.clear();
  if (!saw_all || unspecified.paths > 0) return;
  verdict.validity = Validity::invalid;
  verdict.met = invalid.met_by_all;
  // If the paths fail for different reasons, it is those constraints together that cannot be met.
  const bool one_cause = (invalid.broken_by_all & call_.semantic_) != 0;
  verdict.broken = invalid.broken_by_all | (one_cause ? 0 : invalid.broken_by_any & call_.semantic_);
}

}  // namespace infercheck::reference
