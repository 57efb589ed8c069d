#include "host/runtime/node.h"

#include <string>

#include "core/declared_dtypes.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "host/runtime/attributes.h"
#include "host/runtime/call.h"
#include "host/runtime/inputs.h"
#include "host/runtime/outputs.h"
#include "host/tiling/stage.h"
#include "infercheck/logging.h"

namespace infercheck::host {

struct Node::State {
  explicit State(RegisteredOperator described) : op(std::move(described)) {
    view.name = op.signature.op.c_str();
    view.attributes = &runtime_attrs;
  }

  /// Returns whether some input has ranges.
  bool lay_out(const Case& c, std::int64_t poison) {
    taking_notes = false;
    debug_log = c.debug_log;
    running_call.chip = chip_of(op.signature, c);
    attributes.lay_out(c, poison);
    outputs.lay_out(c);
    return inputs.lay_out(c, poison);
  }

  bool infer_all(const Case& c, const CallOptions& options, bool with_dtypes, Outcome& outcome) {
    const bool has_ranges = lay_out(c, options.poison);
    if (options.watch_values) take_fingerprints(before);
    outputs.start_notes(outcome);
    if (with_dtypes && !infer_dtypes(c, outcome)) return false;
    if (!options.shapes) return true;
    const bool accepted = c.runs == 0 ? infer_shapes(outcome) : execute(c, outcome);
    if (options.watch_values || running_call.input_touched != kNoSite)
      find_written_input(c, options, outcome.notes);
    if (!accepted || !has_ranges || !needs_ranges(c)) return accepted;
    return op.functions.range != nullptr ? infer_ranges(c, outcome) : derive_ranges(c, options, outcome);
  }

  /// After inference. A range function says how large an output can be that only the kernel can size.
  bool lay_out_tiling(const Case& c, const CallOptions& options, Outcome& outcome) {
    if (has_computed_output && op.functions.range != nullptr && !infer_ranges(c, outcome)) return false;
    for (std::size_t index = 0; index < std::min(options.other_shapes.size(), outcome.outputs.size());
         ++index)
      outcome.outputs[index].shape = options.other_shapes[index];
    // What inference logged and read is no business of tiling's.
    start(outcome, options);
    if (!tiling) tiling.emplace(op, view, inputs, outputs);
    return tiling->lay_out(c, options.poison, outcome);
  }

  /// At run time the outputs are made once. Where only the kernel knows a shape, the range function sizes it.
  bool execute(const Case& c, Outcome& outcome) {
    if (has_computed_output)
      return infer_shapes(outcome) && (op.functions.range == nullptr || infer_ranges(c, outcome));
    inputs.add_stray_slot();
    for (std::size_t left = c.runs; left > 0; --left) {
      if (!infer_shapes(outcome)) return false;
    }
    return true;
  }

  void take_fingerprints(std::vector<std::size_t>& fingerprints) const {
    inputs.take_fingerprints(fingerprints);
    fingerprints.push_back(attributes.fingerprint());
  }

  void find_written_input(const Case& c, const CallOptions& options, Notes& notes) {
    if (const auto port =
            running_call.input_touched != kNoSite ? inputs.find_changed_shape(c) : std::nullopt) {
      notes.input_write = running_call.input_touched;
      notes.written_port = *port;
    } else if (options.watch_values && notes.raw_data_read != kNoSite) {
      take_fingerprints(after);
      notes.written_port = std::ranges::mismatch(before, after).in1 - before.begin();
      if (notes.written_port < before.size()) notes.input_write = notes.raw_data_read;
    }
  }

  bool needs_ranges(const Case& c) const {
    for (std::size_t port = 0; port < c.inputs.size(); ++port) {
      for (const Tensor& tensor : c.inputs[port]) {
        if (tensor.shape.has_unknown_rank() ||
            (op.signature.inputs[port].data_dependent && !tensor.shape.is_static()))
          return false;
      }
    }
    return true;
  }

  /// With no range function, the engine calls the shape function on all minima and on all maxima.
  bool derive_ranges(const Case& c, const CallOptions& options, Outcome& outcome) {
    outcome.notes.failed_at_bounds = true;
    for (const bool greatest : {false, true}) {
      Outcome& end = ends[greatest ? 1 : 0];
      move_to_bound(c, greatest, bound);
      inputs.lay_out(bound, options.poison);
      outputs.clear_shapes();
      start(end, options);
      outputs.start_notes(end);
      const bool accepted = infer_shapes(end);
      running_call.outcome = &outcome;
      if (accepted) continue;
      outcome.site = end.site;
      return fail_at_bounds(greatest ? "it refuses the maxima" : "it refuses the minima", end.reason,
                            outcome);
    }
    for (std::size_t index = 0; index < outcome.outputs.size(); ++index) {
      if (outcome.outputs[index].shape.is_static()) continue;
      const Shape& least = ends[0].outputs[index].shape;
      const Shape& most = ends[1].outputs[index].shape;
      const OutputSites& writes = ends[1].writes[index];
      outcome.writes[index].range = writes.rank;
      if (least.rank() != most.rank())
        return fail_at_bounds("the minima and the maxima give different ranks", "", outcome);
      for (std::size_t axis = 0; axis < most.rank(); ++axis) {
        if (most[axis] != Range::kUnbounded && least[axis] > most[axis])
          return fail_at_bounds("the minima give a larger dim than the maxima", "", outcome);
        outcome.outputs[index].ranges.push_back({least[axis], most[axis]});
      }
    }
    outcome.notes.failed_at_bounds = false;
    return true;
  }

  static bool fail_at_bounds(const char* what, const std::string& logged, Outcome& outcome) {
    outcome.reason.assign("with no range function, ")
        .append(what)
        .append(logged.empty() ? "" : ": ")
        .append(logged);
    return false;
  }

  static void start(Outcome& outcome, const CallOptions& options) {
    outcome.reason.clear();
    outcome.site = kNoSite;
    outcome.notes = {};

    running_call.outcome = &outcome;
    running_call.poison = options.poison;
    running_call.message_pending = options.message;
  }

  bool infer_shapes(Outcome& outcome) {
    outputs.forget_descs();
    const auto infer = [this](gert::InferShapeContext* context) {
      return op.functions.shape != nullptr ? op.functions.shape(context) : infer_without_function(*context);
    };
    if (!run(infer, shape_context, outcome.notes.attributes_read)) return false;
    outputs.read_shapes(outcome);
    return true;
  }

  /// The function that CANN generates for `Follow` counts instances, not ports. With no `Follow`, nothing is
  /// known.
  ge::graphStatus infer_without_function(gert::InferShapeContext& context) const {
    for (std::size_t index = 0; op.functions.followers.empty() && index < view.output_count; ++index)
      *context.GetOutputShape(index) = {kUnknownRank};
    for (const auto& [output, input] : op.functions.followers) {
      if (input >= view.input_count || output >= view.output_count) return ge::GRAPH_FAILED;
      *context.GetOutputShape(output) = *context.GetInputShape(input);
    }
    return ge::GRAPH_SUCCESS;
  }

  bool infer_dtypes(const Case& c, Outcome& outcome) {
    if (op.functions.dtype != nullptr)
      return run(op.functions.dtype, dtype_context, outcome.notes.attributes_read_for_dtype);
    return !infers_dtypes || apply_dtype_rules(c, outcome);
  }

  bool apply_dtype_rules(const Case& c, Outcome& outcome) const {
    const auto refuse = [&](const Port& port) {
      if (running_call.message_pending)
        outcome.reason =
            "the dtypes do not fit DATATYPE(" + op.signature.dtype_symbols[*port.dtype_symbol].name + ")";
      return false;
    };
    for (std::size_t index = 0; index < c.inputs.size(); ++index) {
      const Port& port = op.signature.inputs[index];
      if (port.dtype_symbol && !c.inputs[index].empty() && !evaluate_dtype_rule(op.signature, c, port, 0))
        return refuse(port);
    }
    for (std::size_t index = 0; index < outcome.outputs.size(); ++index) {
      Output& output = outcome.outputs[index];
      const Port& port = op.signature.outputs[output.port];
      output.dtype = evaluate_dtype_rule(op.signature, c, port,
                                         index - view.output_ports[output.port].GetInstanceStart());
      if (!output.dtype) return refuse(port);
    }
    return true;
  }

  bool infer_ranges(const Case& c, Outcome& outcome) {
    outputs.forget_descs();
    outcome.notes.inferred_ranges = true;
    inputs.lay_out_ranges(c);
    outputs.lay_out_ranges();
    return run(op.functions.range, range_context, outcome.notes.attributes_read) &&
           outputs.read_ranges(outcome);
  }

  static bool run(const auto& function, auto& context, std::uint64_t& attributes_read) {
    running_call.attributes_read = &attributes_read;
    running_call.copy_count = 0;
    taking_notes = true;
    const bool succeeded = function(&context) == ge::GRAPH_SUCCESS;
    taking_notes = false;
    return succeeded;
  }

  const RegisteredOperator op;
  const bool infers_dtypes = op.functions.dtype != nullptr || has_dtype_rules(op.signature);
  const bool has_computed_output = std::ranges::any_of(op.signature.outputs, &Port::shape_is_computed);
  NodeView view;
  Inputs inputs{op.signature, view};
  Outputs outputs{op.signature, infers_dtypes, view};
  Attributes attributes{op.signature};
  gert::RuntimeAttrs runtime_attrs{&attributes};
  gert::InferShapeContext shape_context{&view};
  gert::InferDataTypeContext dtype_context{&view};
  gert::InferShapeRangeContext range_context{&view};
  std::optional<TilingStage> tiling;
  std::vector<std::size_t> before;
  std::vector<std::size_t> after;
  Case bound;
  std::array<Outcome, 2> ends;
  /// A timed context outlives the caller's case.
  Case timed_case;
};

Node::Node(RegisteredOperator op) : state_(std::make_unique<State>(std::move(op))) {}

Node::~Node() { end_call(); }

const RegisteredOperator& Node::op() const { return state_->op; }

void Node::call(const Case& c, const CallOptions& options, Outcome& outcome) {
  outcome.status = Status::rejected;
  State::start(outcome, options);
  outcome.tiling.stage = c.is_tiled() ? TilingOutcome::Stage::not_reached : TilingOutcome::Stage::not_asked;
  const bool with_dtypes = options.dtypes || c.is_tiled();
  bool accepted = state_->infer_all(c, options, with_dtypes, outcome);
  if (c.is_tiled()) [[unlikely]] {
    const std::uint64_t attributes_read =
        outcome.notes.attributes_read | outcome.notes.attributes_read_for_dtype;
    accepted = accepted && state_->lay_out_tiling(c, options, outcome) && state_->tiling->call(c, outcome);
    outcome.notes.attributes_read |= attributes_read;
  }
  // Few shape functions look at an output's dtype, so the others are spared its inference.
  if (!with_dtypes && outcome.notes.read_output_preset && state_->infers_dtypes) {
    State::start(outcome, options);
    accepted = state_->infer_all(c, options, true, outcome);
    for (Output& output : outcome.outputs) output.dtype.reset();
  }
  if (accepted) {
    outcome.status = Status::accepted;
  } else {
    outcome.outputs.clear();
  }
  end_call();
}

gert::InferShapeContext* Node::prepare_for_timing(const Case& c) {
  state_->timed_case = c;
  state_->lay_out(state_->timed_case, 0);
  return &state_->shape_context;
}

std::function<std::uint32_t()> Node::prepare_tiling_for_timing(const Case& c) {
  const Case& kept = state_->timed_case = c;
  Outcome& outcome = state_->ends[0];
  State::start(outcome, {});
  if (!state_->infer_all(kept, {}, true, outcome) || !state_->lay_out_tiling(kept, {}, outcome))
    return nullptr;
  TilingStage& stage = *state_->tiling;
  return [&stage, tile = stage.prepare_for_timing(kept)] { return tile(stage.context()); };
}

}  // namespace infercheck::host
