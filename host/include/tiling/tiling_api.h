#pragma once

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

// The matrix tiling of Ascend C, for sources that keep tiling beside inference. It never runs.
namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
TILING_DATA_FIELD_DEF(int32_t, usedCoreNum);
TILING_DATA_FIELD_DEF(int32_t, M);
TILING_DATA_FIELD_DEF(int32_t, N);
TILING_DATA_FIELD_DEF(int32_t, Ka);
TILING_DATA_FIELD_DEF(int32_t, Kb);
TILING_DATA_FIELD_DEF(int32_t, singleCoreM);
TILING_DATA_FIELD_DEF(int32_t, singleCoreN);
TILING_DATA_FIELD_DEF(int32_t, singleCoreK);
TILING_DATA_FIELD_DEF(int32_t, baseM);
TILING_DATA_FIELD_DEF(int32_t, baseN);
TILING_DATA_FIELD_DEF(int32_t, baseK);
TILING_DATA_FIELD_DEF(int32_t, depthA1);
TILING_DATA_FIELD_DEF(int32_t, depthB1);
TILING_DATA_FIELD_DEF(int32_t, stepM);
TILING_DATA_FIELD_DEF(int32_t, stepN);
TILING_DATA_FIELD_DEF(int32_t, stepKa);
TILING_DATA_FIELD_DEF(int32_t, stepKb);
TILING_DATA_FIELD_DEF(int32_t, isBias);
TILING_DATA_FIELD_DEF(int32_t, transLength);
TILING_DATA_FIELD_DEF(int32_t, iterateOrder);
TILING_DATA_FIELD_DEF(int32_t, shareMode);
TILING_DATA_FIELD_DEF(int32_t, shareL1Size);
TILING_DATA_FIELD_DEF(int32_t, shareL0CSize);
TILING_DATA_FIELD_DEF(int32_t, shareUbSize);
TILING_DATA_FIELD_DEF(int32_t, batchM);
TILING_DATA_FIELD_DEF(int32_t, batchN);
TILING_DATA_FIELD_DEF(int32_t, singleBatchM);
TILING_DATA_FIELD_DEF(int32_t, singleBatchN);
TILING_DATA_FIELD_DEF(int32_t, dbL0A);
TILING_DATA_FIELD_DEF(int32_t, dbL0B);
TILING_DATA_FIELD_DEF(int32_t, dbL0C);
TILING_DATA_FIELD_DEF(int32_t, BatchNum);
END_TILING_DATA_DEF

// What the other kernel libraries fill in.
class ConfusionTransposeTiling : public TilingDef {};
class LayerNormSeparateTiling : public TilingDef {};
class LayerNormTiling : public TilingDef {};
class LogSoftMaxTiling : public TilingDef {};
class PadTiling : public TilingDef {};
class RmsNormTiling : public TilingDef {};
class SoftMaxTiling : public TilingDef {};
class TopkTiling : public TilingDef {};
class UnPadTiling : public TilingDef {};

}  // namespace optiling

namespace AscendC {}

#define INFERCHECK_ANY_CALL(name)    \
  template <typename... Arguments>   \
  int32_t name(Arguments&&...) {     \
    infercheck::host::unsupported(); \
  }

namespace matmul_tiling {

enum class TPosition {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  TSCM
};
enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class DataType {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_INT16,
  DT_INT64,
  DT_BF16,
  DT_BFLOAT16,
  DT_INT4
};

class MatmulApiTiling {
 public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC&) {}

  INFERCHECK_ANY_CALL(SetAType)
  INFERCHECK_ANY_CALL(SetBType)
  INFERCHECK_ANY_CALL(SetCType)
  INFERCHECK_ANY_CALL(SetBiasType)
  INFERCHECK_ANY_CALL(SetShape)
  INFERCHECK_ANY_CALL(SetOrgShape)
  INFERCHECK_ANY_CALL(SetSingleShape)
  INFERCHECK_ANY_CALL(SetDim)
  INFERCHECK_ANY_CALL(SetBias)
  INFERCHECK_ANY_CALL(EnableBias)
  INFERCHECK_ANY_CALL(SetFixSplit)
  INFERCHECK_ANY_CALL(SetBufferSpace)
  INFERCHECK_ANY_CALL(SetTraverse)
  INFERCHECK_ANY_CALL(SetBatchNum)
  INFERCHECK_ANY_CALL(SetMatmulConfigParams)
  INFERCHECK_ANY_CALL(GetTiling)
  INFERCHECK_ANY_CALL(GetSingleShape)
  INFERCHECK_ANY_CALL(GetCoreNum)
};
using MultiCoreMatmulTiling = MatmulApiTiling;
using BatchMatmulTiling = MatmulApiTiling;

}  // namespace matmul_tiling

#undef INFERCHECK_ANY_CALL
