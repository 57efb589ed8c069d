#include <functional>
#include "host/runtime/site.h"

#include "host/tiling/data_layout.h"
#include "host/tiling/notes.h"
#include "op_common/op_host/tiling_base_class.h"
#include "op_common/op_host/tiling_base_util.h"
#include "op_common/op_host/util/platform_util.h"

// What a tiling function calls on its context, and the helpers that CANN builds on that.
using namespace infercheck::host;

namespace gert {
namespace {

[[gnu::always_inline]] inline void note(infercheck::Site infercheck::TilingNotes::* what) {
  if (taking_notes) tiling_notes().*what = current_site();
}

const StorageShape* shape_of(const Tensor* tensor) {
  return tensor == nullptr ? nullptr : &tensor->GetShape();
}

}  // namespace

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  auto block = std::make_unique<uint8_t[]>(sizeof(TilingData) + capacity);
  reinterpret_cast<TilingData*>(block.get())->Init(capacity, block.get() + sizeof(TilingData));
  return block;
}

void TilingData::SetDataSize(size_t size) {
  note(&infercheck::TilingNotes::data);
  size_ = size;
}

void* TilingData::Expand(size_t bytes) {
  if (size_ > capacity_ || bytes > capacity_ - size_) return nullptr;
  note(&infercheck::TilingNotes::data);
  return buffer_ + std::exchange(size_, size_ + bytes);
}

const void* TilingContext::GetCompileInfo() const {
  tiling_notes().read_compile_info = true;
  return slots().compile_info;
}

int32_t TilingContext::GetDeterministic() const {
  tiling_notes().read_deterministic = true;
  return slots().deterministic;
}

int32_t TilingContext::GetDeterministicLevel() const {
  tiling_notes().read_deterministic = true;
  return slots().deterministic_level;
}

const Tensor* TilingContext::GetInputTensor(size_t index) const {
  const NodeView& view = *node_.view_;
  if (index < view.tensor_count) return view.inputs[index];
  return index - view.tensor_count < slots().output_count ? slots().outputs[index - view.tensor_count]
                                                          : nullptr;
}
const Tensor* TilingContext::GetDynamicInputTensor(size_t port, size_t nth) const {
  return GetInputTensor(IndexOf(port, nth));
}
const Tensor* TilingContext::GetOptionalInputTensor(size_t port) const {
  return GetDynamicInputTensor(port, 0);
}
const Tensor* TilingContext::GetRequiredInputTensor(size_t port) const {
  return GetDynamicInputTensor(port, 0);
}

const StorageShape* TilingContext::GetInputShape(size_t index) const {
  return index < node_.view_->input_count ? shape_of(GetInputTensor(index)) : nullptr;
}
const StorageShape* TilingContext::GetDynamicInputShape(size_t port, size_t nth) const {
  return GetInputShape(IndexOf(port, nth));
}
const StorageShape* TilingContext::GetOptionalInputShape(size_t port) const {
  return GetDynamicInputShape(port, 0);
}
const StorageShape* TilingContext::GetRequiredInputShape(size_t port) const {
  return GetDynamicInputShape(port, 0);
}

const StorageShape* TilingContext::GetOutputShape(size_t index) const {
  tiling_notes().read_output_shape = true;
  return index < node_.view_->output_count ? shape_of(GetInputTensor(node_.view_->input_count + index))
                                           : nullptr;
}

const Stride* TilingContext::GetInputStride(size_t index) const {
  const Tensor* tensor = index < node_.view_->input_count ? GetInputTensor(index) : nullptr;
  return tensor == nullptr || tensor->GetVersion() != kTensorV2
             ? nullptr
             : &static_cast<const TensorV2*>(tensor)->GetStride();
}
const Stride* TilingContext::GetDynamicInputStride(size_t port, size_t nth) const {
  return GetInputStride(IndexOf(port, nth));
}

int64_t TilingContext::GetInputOffset(size_t index) const {
  return InputIsView(index) ? static_cast<const TensorV2*>(GetInputTensor(index))->GetOffset() : -1;
}
int64_t TilingContext::GetDynamicInputOffset(size_t port, size_t nth) const {
  return GetInputOffset(IndexOf(port, nth));
}

void* TilingContext::ClaimData(size_t bytes, FieldLister lister) {
  TilingData* data = slots().data;
  if (data == nullptr || bytes > data->GetCapacity()) return nullptr;
  data->SetDataSize(bytes);
  note_plain_struct(lister);
  return data->GetData();
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  ContinuousVector* sizes = slots().workspaces;
  if (sizes == nullptr || sizes->SetSize(count) != ge::GRAPH_SUCCESS) return nullptr;
  note(&infercheck::TilingNotes::workspace);
  // The sizes are no input, and so no read of them is noted.
  const bool was_taking_notes = std::exchange(taking_notes, false);
  void* data = sizes->MutableData();
  taking_notes = was_taking_notes;
  return static_cast<size_t*>(data);
}

size_t TilingContext::GetWorkspaceNum() const {
  return slots().workspaces == nullptr ? 0 : slots().workspaces->GetSize();
}

ge::graphStatus TilingContext::SetTilingKey(uint64_t key) {
  note(&infercheck::TilingNotes::key);
  return Store(slots().key, key);
}

ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks) {
  note(&infercheck::TilingNotes::block_dim);
  return Store(slots().block_dim, blocks);
}

}  // namespace gert

namespace Ops::Base {
namespace {

using platform_ascendc::PlatformAscendC;

/// The two contexts keep their platform in one place.
uint32_t ask_platform(const void* context, auto query) {
  fe::PlatFormInfos* platform =
      context == nullptr ? nullptr : static_cast<const gert::TilingContext*>(context)->GetPlatformInfo();
  OP_CHECK_IF(platform == nullptr, OP_LOGE("platform", "the context or its platform is null"), return 0);
  return std::invoke(query, PlatformAscendC(platform));
}

bool has_registers(fe::PlatFormInfos* platform) {
  return std::ranges::contains(std::array{DAV_3510, DAV_5102, DAV_5162, DAV_9201},
                               PlatformAscendC(platform).GetCurNpuArch());
}

}  // namespace

uint32_t GetAivCoreNum(const void* context) { return ask_platform(context, &PlatformAscendC::GetCoreNumAiv); }
uint32_t GetAicCoreNum(const void* context) { return ask_platform(context, &PlatformAscendC::GetCoreNumAic); }
uint32_t GetWorkspaceSize(const void* context) {
  return ask_platform(context, &PlatformAscendC::GetLibApiWorkSpaceSize);
}

uint32_t GetUbSize(const void* context) {
  return ask_platform(context, [](const PlatformAscendC& platform) {
    uint64_t size = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
    return size;
  });
}

bool IsRegbaseSocVersion(const gert::TilingContext* context) {
  return has_registers(context->GetPlatformInfo());
}
bool IsRegbaseSocVersion(const gert::TilingParseContext* context) {
  return has_registers(context->GetPlatformInfo());
}

ge::graphStatus TilingBaseClass::DoTiling() {
  OP_CHECK_IF(context_ == nullptr, OP_LOGE("tiling", "the context is null"), return ge::GRAPH_FAILED);
  using Self = TilingBaseClass;
  const auto take = [this](std::initializer_list<ge::graphStatus (Self::*)()> steps) {
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    for (const auto step : steps) status = status == ge::GRAPH_SUCCESS ? (this->*step)() : status;
    return status;
  };
  ge::graphStatus status = take({&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo});
  if (status != ge::GRAPH_SUCCESS) return status;
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  status = take({&Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling});
  if (status != ge::GRAPH_SUCCESS) return status;
  context_->SetTilingKey(GetTilingKey());
  DumpTilingInfo();
  return status;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
  const uint32_t ratio = cube_cores == 0 ? 0 : vector_cores / cube_cores;
  return ratio == 0 ? slices : (slices + ratio - 1) / ratio;
}

}  // namespace Ops::Base
