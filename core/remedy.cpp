#include "core/remedy.h"

#include "core/crash.h"

namespace infercheck {
namespace {

constexpr const char* kGuardUnknownRank =
    "Before reading a rank or a dim, test each input that is used: if Ops::Base::IsUnknownRank(*shape), call "
    "Ops::Base::SetUnknownRank on the outputs that depend on it, fill the others, and return GRAPH_SUCCESS.";

const char* for_unknowns(const Finding& finding) {
  if (finding.hidden == Culprit::Kind::rank) return kGuardUnknownRank;
  if (finding.hidden == Culprit::Kind::values) {
    return "GetData<T>() is null until the input is a constant. Test for that, answer with "
           "Ops::Base::SetUnknownShape(rank, *y), or SetUnknownRank if the rank depends on the values, and "
           "return GRAPH_SUCCESS.";
  }
  if (finding.cause.law == Law::accepts_unknown)
    return "Let the check pass when a dim is ge::UNKNOWN_DIM (-1), as in `a != -1 && b != -1 && a != b`. It "
           "runs again once the dim is known.";
  return "A dim of -1 is no size. Test for ge::UNKNOWN_DIM before comparing or computing with a dim, and "
         "give -1 "
         "wherever the result depends on it.";
}

const char* for_crash(const std::string& kind) {
  if (kind == "division-by-zero")
    return "Check the divisor first, with OP_CHECK_IF(divisor <= 0, OP_LOGE(context, ...), return "
           "GRAPH_FAILED). If it is a dim, handle an empty tensor.";
  if (kind == "null-dereference")
    return "Test the pointer with OP_CHECK_NULL_WITH_CONTEXT. An optional input may be absent, and "
           "GetData<T>() is null unless the input is a constant that InputsDataDependency lists.";
  if (kind == crash::kUseAfterReturn)
    return "Return the value itself, not a reference or a pointer to a local variable.";
  if (crash::is_overflow(kind))
    return "Compute in int64_t, and refuse what does not fit: ge::MulOverflow and ge::AddOverflow say so.";
  if (kind == crash::kHang || kind == crash::kStall || kind == crash::kOutOfMemory)
    return "Check the loop's bound or the size before using it. A rank is at most 25, and a negative number "
           "becomes huge as a size_t.";
  if (kind == crash::kException || kind == crash::kExit || kind == "abort")
    return "Check what the throwing or ending call needs, such as a key or an index, and return GRAPH_FAILED "
           "with OP_LOGE instead.";
  return "Check the rank, the list's GetSize() or the constant's GetShapeSize() before indexing, with "
         "OP_CHECK_IF(..., return GRAPH_FAILED).";
}

const char* for_malformed(Aspect aspect) {
  if (aspect == Aspect::unwritten)
    return "Set every output on every path that succeeds: `*context->GetOutputShape(i) = ...`. One that is "
           "left alone becomes a scalar.";
  if (aspect == Aspect::dim_unwritten)
    return "After SetDimNum(n), call SetDim for each of the n dims, or start from SetDimNum(0) and use "
           "AppendDim.";
  if (aspect == Aspect::excess_rank || aspect == Aspect::dims_dropped)
    return "Refuse a rank above gert::Shape::kMaxDimNum before building the shape.";
  return "Check the inputs that make this dim negative, and return GRAPH_FAILED for them, or 0 where the "
         "result is empty.";
}

const char* for_gap(Aspect aspect) {
  switch (aspect) {
    case Aspect::nothing_accepted:
    case Aspect::unreached:
      return "Put one valid call with its answer in a .cases file or a test beside the operator.";
    case Aspect::slow:
      return "Find the loop or the allocation that every call pays for, and bound it or move it out of the "
             "function.";
    case Aspect::host_gap:
      return "The source needs no change. Until infercheck has the name, keep this in a baseline.";
    case Aspect::compile:
    case Aspect::link:
    case Aspect::test_not_run:
      return "Mend what the message names, or give the folder or macro that its own build has with -I or -D.";
    default:
      return "Mend what the message names, and run again.";
  }
}

const char* for_run_time(Aspect aspect) {
  if (aspect == Aspect::leftover_outputs)
    return "Call SetDimNum(0) before AppendDim, or assign the whole shape. At run time an output keeps its "
           "last contents.";
  if (aspect == Aspect::stray_slot)
    return "Find an optional input with GetOptionalInputShape(declared index). At run time GetInputShape is "
           "not null just past the last input.";
  if (aspect == Aspect::storage_shape)
    return "Read GetOriginShape(), or GetInputShape(i). At run time the storage shape is the device's "
           "layout.";
  return "Register an InferShapeRange function that gives this output a greatest shape with no -1. The "
         "engine sizes its memory by that.";
}

const char* for_declaration(Aspect aspect) {
  if (aspect == Aspect::no_dtypes)
    return "Register an InferDataType function, or declare each output with a DATATYPE symbol in the REG_OP.";
  if (aspect == Aspect::never_given)
    return "Give that dtype where it is meant, or take it out of the declaration.";
  return "Declare the same ports and attributes, in the same order, in the REG_OP and the OpDef.";
}

const char* for_law(const Cause& cause) {
  switch (cause.law) {
    case Law::no_crash:
      return for_crash(cause.subject);
    case Law::well_formed:
      return for_malformed(cause.aspect);
    case Law::sound:
    case Law::accepts_unknown:
    case Law::unknown_rank:
      return kGuardUnknownRank;
    case Law::in_bounds:
      return "Check GetDimNum() before GetDim(i), and a list's GetSize() before its items. Read an attribute "
             "at its declared type: an Int is int64_t.";
    case Law::narrowing:
      return "Keep dims, attributes and what is computed from them in int64_t.";
    case Law::wraparound:
      return "Compute in int64_t, and check for a result below 0 before using it.";
    case Law::initialised:
      return "Give the variable a value where it is declared, or on every path to this line.";
    case Law::read_only:
      return "Change a copy. An input's shape and values belong to the node that gives them.";
    case Law::logged_error:
      return "Return GRAPH_FAILED after the error, and pass a helper's status on. If nothing is wrong, log "
             "with OP_LOGD.";
    case Law::shared_state:
      return "Make the variable a local one. Graphs compile on several threads at once.";
    case Law::run_time:
      return for_run_time(cause.aspect);
    case Law::empty_broadcast:
      return "Broadcast with `a == 1 ? b : a`, not with the larger of the two, or call "
             "Ops::Base::BroadcastShape.";
    case Law::declaration:
      return for_declaration(cause.aspect);
    case Law::declared_data:
      return "Add the input's index to IMPL_OP_INFERSHAPE(...).InputsDataDependency({...}).";
    case Law::deterministic:
      return cause.aspect == Aspect::log_level
                 ? "Move the side effect out of the log macro's arguments, which are not evaluated while the "
                   "log is off."
                 : "Keep no state between calls: make the static or global variable a local one.";
    case Law::dtype:
      return "Call SetOutputDataType for every output, with a dtype that the REG_OP and the OpDef declare "
             "for these inputs, or correct the declaration.";
    case Law::range:
      if (cause.aspect == Aspect::bounds)
        return "Register an InferShapeRange function. Without one the engine calls the shape function on all "
               "minima and on all maxima, and a refusal fails the compilation.";
      if (cause.aspect == Aspect::other_rank)
        return "Give GetOutputShapeRange(i)'s GetMin() and GetMax() as many dims as the output has, for "
               "every output.";
      return "Set GetOutputShapeRange(i)'s GetMin() and GetMax() from the least and greatest inputs. A "
             "greatest dim of -1 means no bound, so keep it out of sums and products.";
    case Law::static_shape:
      return "Compute the dims from the inputs. If only the kernel can tell them, declare "
             "OutputShapeDependOnCompute and a range function.";
    case Law::reference:
      return cause.aspect == Aspect::rejection     ? "Loosen the check so that this valid call passes."
             : cause.aspect == Aspect::wrong_dtype ? "Pass the expected dtype to SetOutputDataType."
                                                   : "Correct the formula at this line to give the expected "
                                                     "shape. Ops::Base::BroadcastShape does broadcasting.";
    case Law::rejects_invalid:
      return "Add OP_CHECK_IF(condition, OP_LOGE(context, ...), return GRAPH_FAILED) for this constraint, "
             "and let unknown dims pass it.";
    case Law::block_dim:
      return "Call SetBlockDim on every path that succeeds, with at least 1 and at most the number of cores. "
             "For an empty input, use one block that does nothing.";
    case Law::tiling_key:
      return "Give the kernel this key, in ASCENDC_TPL_SEL or TILING_KEY_IS, or refuse the call.";
    case Law::tiling_data:
      return cause.aspect == Aspect::data_unset
                 ? "Fill GetTilingData<T>(), or call SaveToBuffer and SetDataSize, on every path that "
                   "succeeds."
                 : "Set GetWorkspaceSizes(1)[0] on every path that succeeds, to 0 if the kernel needs none.";
    case Law::tiling_size:
      return "Keep sizes and their products in 64 bits, in the tiling data too, or refuse those that do not "
             "fit.";
    case Law::tiling_agrees:
      return cause.aspect == Aspect::other_outputs
                 ? "Make the shape function and tiling's check of the output follow one formula."
             : cause.aspect == Aspect::scalars
                 ? "Pass each shape through Ops::Base::EnsureNotScalar before checking or comparing it."
                 : "Read the chip's sizes from GetPlatformInfo() when GetCompileInfo() is null.";
    case Law::precise:
      if (cause.aspect == Aspect::loose_range)
        return "Bound this dim by every input that fixes it, so that the engine plans no more memory than it "
               "needs.";
      return "Keep the rank and the dims that are known, and give -1 only where the result depends on an "
             "unknown.";
    case Law::commutative:
    case Law::associative:
    case Law::identity:
      return "Broadcast all operands with Ops::Base::BroadcastShape, instead of copying one of them.";
    case Law::concat_sum:
    case Law::concat_order:
      return "Add up the joined dim over every instance of the input, from GetDynamicInputShape.";
    case Law::negative_axis:
    case Law::axis_alias:
      return "Normalise the axis before any use: `axis < 0 ? axis + rank : axis`.";
    case Law::expectation:
      return "Correct the function, or the expected answer if the function is right.";
    case Law::unchanged:
      return "Restore the old answer, or say that the change is meant with a case or a test that expects the "
             "new one.";
    case Law::allowance:
      return "Remove the allowance from infercheck.toml.";
    case Law::checked:
      return for_gap(cause.aspect);
  }
  return "";
}

}  // namespace

std::string remedy_for(const Finding& finding) {
  return is_about_unknowns(finding) ? for_unknowns(finding) : for_law(finding.cause);
}

}  // namespace infercheck
