#pragma once

#include "graph/tensor.h"
#include "tiling/matmul/matmul_tiling.h"

// The tiling of Ascend C's kernel libraries, so that sources compile without asc-devkit. It never runs.
namespace optiling {

// clang-format off
BEGIN_TILING_DATA_DEF(BatchNormTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(ConfusionTransposeTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(DeepNormTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(GroupNormTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormGradBetaTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormGradTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LogSoftMaxTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(Mc2CcTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(Mc2HcommCfg) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(Mc2InitTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(Mc2ServerCfg) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(PadTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(RmsNormTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(SoftMaxTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(TopkTiling) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(UnPadTiling) END_TILING_DATA_DEF
// clang-format on

}  // namespace optiling

namespace AscendC {

constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;

enum class ReducePattern : uint32_t { AR, RA, R, ARA, ARAR, ARARA, RAR, RARA };
enum class SortType { MERGE_SORT, RADIX_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

class Mc2CcTilingConfig {
 public:
  template <typename... Arguments>
  explicit Mc2CcTilingConfig(Arguments&&...) {}

  INFERCHECK_DECLARED(uint32_t, GetTiling)
  INFERCHECK_DECLARED(uint32_t, SetOpType)
  INFERCHECK_DECLARED(uint32_t, SetGroupName)
  INFERCHECK_DECLARED(uint32_t, SetAlgConfig)
  INFERCHECK_DECLARED(uint32_t, SetReduceType)
  INFERCHECK_DECLARED(uint32_t, SetStepSize)
  INFERCHECK_DECLARED(uint32_t, SetSkipLocalRankCopy)
  INFERCHECK_DECLARED(uint32_t, SetSkipBufferWindowCopy)
  INFERCHECK_DECLARED(uint32_t, SetDebugMode)
  INFERCHECK_DECLARED(uint32_t, SetQueueNum)
  INFERCHECK_DECLARED(uint32_t, SetCommBlockNum)
  INFERCHECK_DECLARED(uint32_t, SetCommEngine)
};

#define INFERCHECK_ONE(name) INFERCHECK_DECLARED(uint32_t, name)
#define INFERCHECK_PAIR(name) \
  INFERCHECK_ONE(Get##name##MaxMinTmpSize) INFERCHECK_ONE(Get##name##TmpBufferFactorSize)
// clang-format off
INFERCHECK_PAIR(Acos) INFERCHECK_PAIR(Acosh) INFERCHECK_PAIR(AntiQuantize) INFERCHECK_PAIR(AscendAntiQuant)
INFERCHECK_PAIR(AscendDequant) INFERCHECK_PAIR(AscendQuant) INFERCHECK_PAIR(Asin) INFERCHECK_PAIR(Asinh)
INFERCHECK_PAIR(Atan) INFERCHECK_PAIR(Atanh) INFERCHECK_PAIR(Axpy) INFERCHECK_PAIR(BitwiseAnd)
INFERCHECK_PAIR(BitwiseNot) INFERCHECK_PAIR(BitwiseOr) INFERCHECK_PAIR(BitwiseXor) INFERCHECK_PAIR(Ceil)
INFERCHECK_PAIR(Clamp) INFERCHECK_PAIR(Cos) INFERCHECK_PAIR(Cosh) INFERCHECK_PAIR(Dequantize)
INFERCHECK_PAIR(Digamma) INFERCHECK_PAIR(Erf) INFERCHECK_PAIR(Erfc) INFERCHECK_PAIR(Exp)
INFERCHECK_PAIR(Floor) INFERCHECK_PAIR(Fma) INFERCHECK_PAIR(Fmod) INFERCHECK_PAIR(Frac) INFERCHECK_PAIR(GeGLU)
INFERCHECK_PAIR(Hypot) INFERCHECK_PAIR(IsInf) INFERCHECK_PAIR(IsNan) INFERCHECK_PAIR(Lgamma)
INFERCHECK_PAIR(Log10) INFERCHECK_PAIR(Log2) INFERCHECK_PAIR(Log) INFERCHECK_PAIR(LogicalAnd)
INFERCHECK_PAIR(LogicalAnds) INFERCHECK_PAIR(LogicalNot) INFERCHECK_PAIR(LogicalOr)
INFERCHECK_PAIR(LogicalOrs) INFERCHECK_PAIR(LogicalXor) INFERCHECK_PAIR(Mean) INFERCHECK_PAIR(Power)
INFERCHECK_PAIR(Quantize) INFERCHECK_PAIR(Rint) INFERCHECK_PAIR(Round) INFERCHECK_PAIR(Sign)
INFERCHECK_PAIR(SinCos) INFERCHECK_PAIR(Sin) INFERCHECK_PAIR(Sinh) INFERCHECK_PAIR(SwiGLU)
INFERCHECK_PAIR(Tan) INFERCHECK_PAIR(Tanh) INFERCHECK_PAIR(Trunc) INFERCHECK_PAIR(Where) INFERCHECK_PAIR(Xor)

INFERCHECK_ONE(GetArangeMaxMinTmpSize) INFERCHECK_ONE(GetArithProgressionMaxMinTmpSize)
INFERCHECK_ONE(GetAscendAntiQuantMaxTmpSize) INFERCHECK_ONE(GetAscendAntiQuantMinTmpSize)
INFERCHECK_ONE(GetBatchNormMaxMinTmpSize) INFERCHECK_ONE(GetBatchNormNDTilingInfo)
INFERCHECK_ONE(GetBroadCastMaxMinTmpSize) INFERCHECK_ONE(GetConcatTmpSize)
INFERCHECK_ONE(GetConfusionTransposeMaxMinTmpSize) INFERCHECK_ONE(GetConfusionTransposeOnlyTilingInfo)
INFERCHECK_ONE(GetConfusionTransposeTilingInfo) INFERCHECK_ONE(GetCumSumMaxMinTmpSize)
INFERCHECK_ONE(GetDeepNormMaxMinTmpSize) INFERCHECK_ONE(GetDeepNormTilingInfo)
INFERCHECK_ONE(GetDropOutMaxMinTmpSize) INFERCHECK_ONE(GetDropOutMaxTmpSize)
INFERCHECK_ONE(GetDropOutMinTmpSize) INFERCHECK_ONE(GetGeluMaxMinTmpSize) INFERCHECK_ONE(GetGeluMaxTmpSize)
INFERCHECK_ONE(GetGeluMinTmpSize) INFERCHECK_ONE(GetGroupNormMaxMinTmpSize)
INFERCHECK_ONE(GetGroupNormNDTilingInfo) INFERCHECK_ONE(GetLayerNormGradBetaMaxMinTmpSize)
INFERCHECK_ONE(GetLayerNormGradBetaNDTilingInfo) INFERCHECK_ONE(GetLayerNormGradMaxMinTmpSize)
INFERCHECK_ONE(GetLayerNormGradNDTilingInfo) INFERCHECK_ONE(GetLayerNormMaxMinTmpSize)
INFERCHECK_ONE(GetLayerNormNDTilingInfo) INFERCHECK_ONE(GetLayerNormNDTillingInfo)
INFERCHECK_ONE(GetLogSoftMaxMaxTmpSize) INFERCHECK_ONE(GetLogSoftMaxMinTmpSize)
INFERCHECK_ONE(GetNormalizeMaxMinTmpSize) INFERCHECK_ONE(GetPadMaxMinTmpSize)
INFERCHECK_ONE(GetReGluMaxMinTmpSize) INFERCHECK_ONE(GetReduceAllMaxMinTmpSize)
INFERCHECK_ONE(GetReduceAnyMaxMinTmpSize) INFERCHECK_ONE(GetReduceMaxMaxMinTmpSize)
INFERCHECK_ONE(GetReduceMeanMaxMinTmpSize) INFERCHECK_ONE(GetReduceMinMaxMinTmpSize)
INFERCHECK_ONE(GetReduceProdMaxMinTmpSize) INFERCHECK_ONE(GetReduceSumMaxMinTmpSize)
INFERCHECK_ONE(GetReduceXorSumMaxMinTmpSize) INFERCHECK_ONE(GetRmsNormMaxMinTmpSize)
INFERCHECK_ONE(GetRmsNormTilingInfo) INFERCHECK_ONE(GetSelectMaxMinTmpSize)
INFERCHECK_ONE(GetSelectMaxTmpSize) INFERCHECK_ONE(GetSelectMinTmpSize)
INFERCHECK_ONE(GetSelectWithBytesMaskMaxMinTmpSize) INFERCHECK_ONE(GetSelectWithBytesMaskMaxTmpSize)
INFERCHECK_ONE(GetSelectWithBytesMaskMinTmpSize) INFERCHECK_ONE(GetSigmoidMaxMinTmpSize)
INFERCHECK_ONE(GetSiluTmpSize) INFERCHECK_ONE(GetSoftMaxFlashMaxTmpSize)
INFERCHECK_ONE(GetSoftMaxFlashMinTmpSize) INFERCHECK_ONE(GetSoftMaxFlashV2MaxTmpSize)
INFERCHECK_ONE(GetSoftMaxFlashV2MinTmpSize) INFERCHECK_ONE(GetSoftMaxFlashV3MaxMinTmpSize)
INFERCHECK_ONE(GetSoftMaxGradMaxTmpSize) INFERCHECK_ONE(GetSoftMaxGradMinTmpSize)
INFERCHECK_ONE(GetSoftMaxMaxTmpSize) INFERCHECK_ONE(GetSoftMaxMinTmpSize) INFERCHECK_ONE(GetSortMaxMinTmpSize)
INFERCHECK_ONE(GetSortTmpSize) INFERCHECK_ONE(GetSumMaxMinTmpSize) INFERCHECK_ONE(GetSwishTmpSize)
INFERCHECK_ONE(GetTopKMaxMinTmpSize) INFERCHECK_ONE(GetTransDataMaxMinTmpSize)
INFERCHECK_ONE(GetTransposeMaxMinTmpSize) INFERCHECK_ONE(GetTransposeTilingInfo)
INFERCHECK_ONE(GetUnPadMaxMinTmpSize) INFERCHECK_ONE(GetWelfordFinalizeMaxMinTmpSize)
INFERCHECK_ONE(GetWelfordUpdateMaxMinTmpSize) INFERCHECK_ONE(IsBasicBlockInSoftMax)
INFERCHECK_ONE(LogSoftMaxTilingFunc) INFERCHECK_ONE(PadTilingFunc) INFERCHECK_ONE(SoftMaxFlashTilingFunc)
INFERCHECK_ONE(SoftMaxFlashV2TilingFunc) INFERCHECK_ONE(SoftMaxFlashV3TilingFunc)
INFERCHECK_ONE(SoftMaxGradTilingFunc) INFERCHECK_ONE(SoftMaxTilingFunc) INFERCHECK_ONE(TopKTilingFunc)
INFERCHECK_ONE(UnPadTilingFunc)
// clang-format on
#undef INFERCHECK_PAIR
#undef INFERCHECK_ONE

}  // namespace AscendC
