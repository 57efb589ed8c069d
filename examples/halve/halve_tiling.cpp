#include <algorithm>

#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(HalveTilingData)
TILING_DATA_FIELD_DEF(int64_t, total);
TILING_DATA_FIELD_DEF(int64_t, perCore);
TILING_DATA_FIELD_DEF(int64_t, perPass);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Halve, HalveTilingData)

/// Shares the output among the vector cores. Each goes through its share in passes that fit its buffer.
static ge::graphStatus tile(gert::TilingContext* context) {
  constexpr int64_t kBlockBytes = 32;
  constexpr int64_t kBuffers = 3;  // Both halves, and their product.
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  uint64_t buffer_bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, buffer_bytes);

  const int64_t total = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  if (total < 0) return ge::GRAPH_FAILED;  // The size overflows.
  const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
  const int64_t per_block = kBlockBytes / ge::GetSizeByDataType(dtype);
  // An empty output still needs one block, which does nothing.
  const int64_t blocks = std::max<int64_t>(Ops::Base::CeilDiv(total, per_block), 1);
  const int64_t blocks_per_core = Ops::Base::CeilDiv<int64_t>(blocks, chip.GetCoreNumAiv());

  HalveTilingData data;
  data.set_total(total);
  data.set_perCore(blocks_per_core * per_block);
  data.set_perPass(static_cast<int64_t>(buffer_bytes) / kBuffers / kBlockBytes * per_block);
  gert::TilingData& raw = *context->GetRawTilingData();
  data.SaveToBuffer(raw.GetData(), raw.GetCapacity());
  raw.SetDataSize(data.GetDataSize());

  context->SetTilingKey(dtype == ge::DT_FLOAT16 ? 0 : 1);
  context->SetBlockDim(static_cast<uint32_t>(Ops::Base::CeilDiv(blocks, blocks_per_core)));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Halve).Tiling(tile);

}  // namespace optiling
