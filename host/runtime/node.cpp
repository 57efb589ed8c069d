#include "host/runtime/node.h"

#include <string>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "host/runtime/attributes.h"
#include "host/runtime/call.h"
#include "host/runtime/inputs.h"
#include "host/runtime/outputs.h"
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
    running_call.chip = c.chip.empty() ? kDefaultChip : c.chip;
    attributes.lay_out(c, poison);
    outputs.lay_out(c);
    return inputs.lay_out(c, poison);
  }

  bool infer_shapes(Outcome& outcome) {
    outputs.start_notes(outcome);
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

  bool infer_dtypes(Outcome& outcome) {
    outputs.forget_descs();
    return run(op.functions.dtype, dtype_context, outcome.notes.attributes_read_for_dtype);
  }

  bool infer_ranges(const Case& c, Outcome& outcome) {
    outputs.forget_descs();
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
  NodeView view;
  Inputs inputs{op.signature, view};
  Outputs outputs{op.signature, view};
  Attributes attributes{op.signature};
  gert::RuntimeAttrs runtime_attrs{&attributes};
  gert::InferShapeContext shape_context{&view};
  gert::InferDataTypeContext dtype_context{&view};
  gert::InferShapeRangeContext range_context{&view};
  /// A timed context outlives the caller's case.
  Case timed_case;
};

Node::Node(RegisteredOperator op) : state_(std::make_unique<State>(std::move(op))) {}

Node::~Node() { end_call(); }

const RegisteredOperator& Node::op() const { return state_->op; }

void Node::call(const Case& c, const CallOptions& options, Outcome& outcome) {
  outcome.status = Status::rejected;
  outcome.outputs.clear();
  outcome.reason.clear();
  outcome.site = kNoSite;
  outcome.notes = {};
  running_call.outcome = &outcome;
  running_call.poison = options.poison;
  running_call.message_pending = options.message;

  State& state = *state_;
  const Functions& functions = state.op.functions;
  const bool has_ranges = state.lay_out(c, options.poison);
  if (state.infer_shapes(outcome) &&
      (!options.dtypes || functions.dtype == nullptr || state.infer_dtypes(outcome)) &&
      (!has_ranges || functions.range == nullptr || state.infer_ranges(c, outcome))) {
    outcome.status = Status::accepted;
    outcome.reason.clear();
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

}  // namespace infercheck::host
