#include "host/tiling/stage.h"

#include "core/presets.h"
#include "core/storage.h"
#include "host/tiling/data_layout.h"
#include "host/tiling/notes.h"

namespace infercheck::host {
namespace {

/// The true capacity is that of the kernel's largest struct, which host code does not show.
constexpr std::size_t kDataCapacity = 128 << 10;
/// As in the graph engine.
constexpr std::size_t kMostWorkspaces = 16;
constexpr std::size_t kSizeOfBlankCompileInfo = 32 << 10;

bool is_device_format(Format format) { return std::ranges::contains(kStorageFormats, format); }

bool takes(Format wanted, const Tensor& tensor, bool may_convert) {
  if (is_device_format(tensor.format)) return false;
  if (tensor.storage) return wanted == *tensor.storage && storage_shape(tensor, wanted);
  return wanted == Format::nd || wanted == tensor.format ||
         (may_convert && is_device_format(wanted) && storage_shape(tensor, wanted));
}

/// An output that only the kernel can size gets its greatest shape. False if it has none.
bool make_static(Output& output) {
  for (std::size_t axis = 0; axis < output.shape.rank(); ++axis) {
    if (output.shape[axis] == kUnknownDim && output.ranges.size() == output.shape.rank())
      output.shape[axis] = output.ranges[axis].max;
  }
  output.ranges.clear();
  return !is_malformed(output) && output.shape.is_static();
}

/// With no shape function, an output is like the input of its name, or else like the first.
void guess_outputs(const Signature& signature, const Case& c, List<Output>& outputs) {
  for (Output& output : outputs) {
    const auto namesake =
        std::ranges::find(signature.inputs, signature.outputs[output.port].name, &Port::name);
    const std::size_t port = namesake == signature.inputs.end() ? 0 : namesake - signature.inputs.begin();
    output.shape = port < c.inputs.size() && !c.inputs[port].empty() ? c.inputs[port][0].shape : Shape{1};
  }
}

void copy_dims(const Shape& shape, gert::Shape& target) {
  target.SetScalar();
  for (const std::int64_t dim : shape) target.AppendDim(dim);
}

bool refuse(Outcome& outcome, const char* reason) {
  if (running_call.message_pending) outcome.reason = reason;
  return false;
}

}  // namespace

TilingStage::TilingStage(const RegisteredOperator& op, NodeView& view, Inputs& inputs, Outputs& outputs)
    : op_(op),
      view_(view),
      inputs_(inputs),
      outputs_(outputs),
      data_(gert::TilingData::CreateCap(kDataCapacity)),
      workspaces_(gert::ContinuousVector::Create<std::size_t>(kMostWorkspaces)),
      zeros_(kSizeOfBlankCompileInfo) {
  view_.tiling = &slots_;
  is_random_ = std::ranges::any_of(op.signature.attributes,
                                   [](const AttributeSpec& it) { return it.name.contains("seed"); });
}

const Kernel* TilingStage::choose_kernel(const Case& c, const List<Output>& outputs, bool may_convert) const {
  const std::string& chip = chip_of(op_.signature, c);
  const auto fits = [&](const Kernel& kernel) {
    if (kernel.chip != chip || !fits_row(c, kernel.dtypes)) return false;
    for (std::size_t port = 0; port < c.inputs.size(); ++port) {
      for (const Tensor& tensor : c.inputs[port]) {
        if (!takes(kernel.input_formats[port], tensor, may_convert)) return false;
      }
    }
    return std::ranges::all_of(outputs, [&](const Output& output) {
      const DTypeSet allowed = kernel.dtypes.outputs[output.port];
      const std::optional<DType> dtype = output.dtype ? output.dtype : c.outputs[output.port].dtype;
      return !dtype || allowed.empty() || allowed.contains(*dtype);
    });
  };
  const auto found = std::ranges::find_if(op_.signature.kernels, fits);
  return found == op_.signature.kernels.end() ? nullptr : &*found;
}

void TilingStage::lay_out_outputs(const Case& c, const Kernel& kernel, const List<Output>& outputs) {
  tensors_.clear();
  tensors_.resize(outputs.size());
  addresses_.clear();
  outputs_.forget_descs();
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Output& output = outputs[index];
    const DTypeSet allowed = kernel.dtypes.outputs[output.port];
    const DType guess = preset_dtype(op_.signature, c, output.port);
    const Format wanted = kernel.output_formats[output.port];
    const bool keeps_format = wanted == Format::nd || is_device_format(wanted);
    const Tensor origin{
        output.dtype.value_or(allowed.empty() || allowed.contains(guess) ? guess : allowed[0]),
        keeps_format ? preset_format(c, output.port) : wanted, output.shape};
    const std::optional<Shape> stored =
        is_device_format(wanted) ? storage_shape(origin, wanted) : std::nullopt;

    gert::Tensor& tensor = tensors_[index];
    copy_dims(origin.shape, tensor.MutableOriginShape());
    copy_dims(stored.value_or(origin.shape), tensor.MutableStorageShape());
    gert::CompileTimeTensorDesc& desc = outputs_.desc(index) = {static_cast<ge::DataType>(origin.dtype),
                                                                static_cast<ge::Format>(origin.format)};
    if (stored) desc.SetStorageFormat(static_cast<ge::Format>(wanted));
    tensor.SetDataType(desc.GetDataType());
    tensor.MutableFormat() = desc.GetFormat();
    addresses_.push_back(&tensor);
  }
}

bool TilingStage::lay_out(const Case& c, std::int64_t poison, Outcome& outcome) {
  TilingOutcome& tiling = outcome.tiling;
  tiling.outputs = outcome.outputs;
  if (!op_.functions.infers_shapes()) guess_outputs(op_.signature, c, tiling.outputs);
  if (!is_static(op_.signature, c) || !std::ranges::all_of(tiling.outputs, make_static))
    return refuse(outcome, "tiling needs static shapes, and the values of the inputs that it lists");
  tiling.stage = TilingOutcome::Stage::no_kernel;
  outcome.notes.read_chip = true;
  const auto functions = op_.tiling.find(chip_of(op_.signature, c));
  if (functions == op_.tiling.end()) return refuse(outcome, "it is not tiled for this chip");
  const Kernel* kernel = choose_kernel(c, tiling.outputs, false);
  const bool converts = kernel == nullptr;
  if (converts) kernel = choose_kernel(c, tiling.outputs, true);
  if (kernel == nullptr)
    return refuse(outcome, "the OpDef has no kernel for these dtypes and formats on this chip");

  if (converts) stored_ = c;
  for (std::size_t port = 0; converts && port < c.inputs.size(); ++port) {
    if (!is_device_format(kernel->input_formats[port])) continue;
    for (Tensor& tensor : stored_.inputs[port]) tensor.storage = kernel->input_formats[port];
  }
  inputs_.lay_out(converts ? stored_ : c, poison, true);
  lay_out_outputs(c, *kernel, tiling.outputs);
  functions_ = &functions->second;
  slots_ = {.compiled_json = "{}",
            .platform = &platform_,
            .deterministic = c.deterministic ? 1 : 0,
            .deterministic_level = c.deterministic ? 1 : 0,
            .output_count = addresses_.size(),
            .outputs = addresses_.data(),
            .data = reinterpret_cast<gert::TilingData*>(data_.get()),
            .workspaces = reinterpret_cast<gert::ContinuousVector*>(workspaces_.get())};
  clear_answer();
  return true;
}

/// A function that was abandoned may have written more than it claimed.
void TilingStage::clear_answer() {
  constexpr std::size_t kUsualSize = 4096;
  std::memset(slots_.data->GetData(), 0, std::clamp(slots_.data->GetDataSize(), kUsualSize, kDataCapacity));
  slots_.data->SetDataSize(0);
  slots_.workspaces->SetSize(0);
  std::fill_n(static_cast<std::size_t*>(slots_.workspaces->MutableData()), kMostWorkspaces,
              Launch::kUnwritten);
}

/// Each node has compile info of its own.
bool TilingStage::parse(const Case& c) {
  compile_info_.reset();
  if (c.tiler == Tiler::aclnn) return true;
  slots_.compile_info = zeros_.data();
  if (functions_->parse == nullptr) return true;
  compile_info_ = {functions_->create_compile_info(), functions_->destroy_compile_info};
  slots_.compile_info = compile_info_.get();
  return functions_->parse(&parse_context_) == ge::GRAPH_SUCCESS;
}

bool TilingStage::call(const Case& c, Outcome& outcome) {
  TilingOutcome& tiling = outcome.tiling;
  tiling.stage = TilingOutcome::Stage::called;
  tiling.notes = {};
  const bool is_shown = running_call.message_pending;
  watch_fields(is_shown);
  forget_keys();
  running_call.attributes_read = &outcome.notes.attributes_read;
  running_call.copy_count = 0;
  taking_notes = true;
  const bool succeeded = parse(c) && functions_->tile(&context_) == ge::GRAPH_SUCCESS;
  taking_notes = false;
  if (!succeeded) return false;

  Launch& launch = tiling.launch;
  launch.is_random = is_random_;
  launch.key = slots_.key;
  launch.block_dim = slots_.block_dim;
  launch.workspaces.assign(
      {static_cast<const std::uint64_t*>(slots_.workspaces->GetData()), slots_.workspaces->GetSize()});
  launch.data.resize_for_overwrite(std::min(slots_.data->GetDataSize(), kDataCapacity));
  std::copy_n(static_cast<const std::uint8_t*>(slots_.data->GetData()), launch.data.size(),
              launch.data.begin());
  launch.fields = is_shown ? describe_fields(slots_.data->GetData()) : "";
  tiling.notes.key_lacks_kernel = lacks_kernel(launch.key);
  return true;
}

decltype(TilingFunctions::tile) TilingStage::prepare_for_timing(const Case& c) {
  watch_fields(false);
  parse(c);
  return functions_->tile;
}

gert::TilingContext* TilingStage::context() {
  // Data that are appended would fill the buffer.
  slots_.data->SetDataSize(0);
  return &context_;
}

}  // namespace infercheck::host
