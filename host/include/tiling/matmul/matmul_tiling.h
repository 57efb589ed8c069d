#pragma once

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
TILING_DATA_FIELD_DEF(int32_t, stepKa);
TILING_DATA_FIELD_DEF(int32_t, stepKb);
TILING_DATA_FIELD_DEF(int32_t, depthAL1CacheUB);
TILING_DATA_FIELD_DEF(int32_t, depthBL1CacheUB);
TILING_DATA_FIELD_DEF(int32_t, dbL0A);
TILING_DATA_FIELD_DEF(int32_t, dbL0B);
TILING_DATA_FIELD_DEF(int32_t, dbL0C);
TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoB);
TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoS);
TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoN);
TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoG);
TILING_DATA_FIELD_DEF(int32_t, ALayoutInfoD);
TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoB);
TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoS);
TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoN);
TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoG);
TILING_DATA_FIELD_DEF(int32_t, BLayoutInfoD);
TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoB);
TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoS1);
TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoN);
TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoG);
TILING_DATA_FIELD_DEF(int32_t, CLayoutInfoS2);
TILING_DATA_FIELD_DEF(int32_t, BatchNum);
TILING_DATA_FIELD_DEF(int32_t, mxTypePara);
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {

using half = double;
constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// clang-format off
enum class DataType {
  DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT16, DT_UINT16, DT_UINT8, DT_INT32, DT_INT64, DT_UINT32, DT_UINT64,
  DT_BOOL, DT_DOUBLE, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64, DT_COMPLEX128, DT_QINT8,
  DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF, DT_DUAL, DT_VARIANT, DT_BF16,
  DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX
};
enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, SHM, TSCM, MAX, LCM };
// clang-format on
enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR, COLUMN_MAJOR };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType { NORMAL, HF32, MXMODE };
enum class DequantType { SCALAR, TENSOR };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct BufferPool {
  int32_t l1Size, l0CSize, ubSize, l0ASize, l0BSize, btSize;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size, l0CSize, ubSize, l0ASize, l0BSize;
};

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() = default;
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
  explicit MatmulApiTilingBase(const PlatformInfo&) {}

  INFERCHECK_DECLARED(int32_t, SetAType)
  INFERCHECK_DECLARED(int32_t, SetBType)
  INFERCHECK_DECLARED(int32_t, SetScaleAType)
  INFERCHECK_DECLARED(int32_t, SetScaleBType)
  INFERCHECK_DECLARED(int32_t, SetCType)
  INFERCHECK_DECLARED(int32_t, SetBiasType)
  INFERCHECK_DECLARED(int32_t, SetDequantType)
  INFERCHECK_DECLARED(int32_t, SetShape)
  INFERCHECK_DECLARED(int32_t, SetOrgShape)
  INFERCHECK_DECLARED(int32_t, SetALayout)
  INFERCHECK_DECLARED(int32_t, SetBLayout)
  INFERCHECK_DECLARED(int32_t, SetCLayout)
  INFERCHECK_DECLARED(int32_t, SetBatchInfoForNormal)
  INFERCHECK_DECLARED(int32_t, SetBatchNum)
  INFERCHECK_DECLARED(int32_t, EnableBias)
  INFERCHECK_DECLARED(int32_t, SetBias)
  INFERCHECK_DECLARED(int32_t, SetFixSplit)
  INFERCHECK_DECLARED(int32_t, SetBufferSpace)
  INFERCHECK_DECLARED(int32_t, SetTraverse)
  INFERCHECK_DECLARED(int32_t, SetMadType)
  INFERCHECK_DECLARED(int32_t, SetSplitRange)
  INFERCHECK_DECLARED(int32_t, SetDoubleBuffer)
  INFERCHECK_DECLARED(int32_t, SetMatmulConfigParams)
  INFERCHECK_DECLARED(int32_t, SetSparse)
  INFERCHECK_DECLARED(int32_t, GetBaseM)
  INFERCHECK_DECLARED(int32_t, GetBaseN)
  INFERCHECK_DECLARED(int32_t, GetBaseK)
  INFERCHECK_DECLARED(int32_t, GetTiling)
  INFERCHECK_DECLARED(int32_t, SetFinalTiling)
  INFERCHECK_DECLARED(int32_t, PrintTilingData)
  INFERCHECK_DECLARED(int32_t, PrintTilingDataInfo)
  INFERCHECK_DECLARED(int32_t, SetDim)
  INFERCHECK_DECLARED(int32_t, SetSingleShape)
  INFERCHECK_DECLARED(int32_t, SetSingleRange)
  INFERCHECK_DECLARED(int32_t, SetAlignSplit)
  INFERCHECK_DECLARED(int32_t, GetSingleShape)
  INFERCHECK_DECLARED(int32_t, GetCoreNum)
  INFERCHECK_DECLARED(int32_t, EnableMultiCoreSplitK)
  INFERCHECK_DECLARED(int32_t, SetSplitK)
  INFERCHECK_DECLARED(int32_t, EnableL1BankConflictOptimise)

  platform_ascendc::SocVersion socVersion{};
  bool isBias = false;
  int32_t blockDim{}, orgM{}, orgN{}, orgKa{}, orgKb{}, singleCoreM{}, singleCoreN{}, singleCoreK{}, baseM{},
      baseN{}, baseK{}, batchM{}, batchN{}, singleBatchM{}, singleBatchN{};
};

using MatmulApiTiling = MatmulApiTilingBase;
using MultiCoreMatmulTiling = MatmulApiTilingBase;
using BatchMatmulTiling = MatmulApiTilingBase;

}  // namespace matmul_tiling

INFERCHECK_DECLARED(int32_t, MatmulGetTmpBufSize)
INFERCHECK_DECLARED(int32_t, MatmulGetTmpBufSizeV2)
INFERCHECK_DECLARED(int32_t, MultiCoreMatmulGetTmpBufSize)
INFERCHECK_DECLARED(int32_t, MultiCoreMatmulGetTmpBufSizeV2)
INFERCHECK_DECLARED(int32_t, BatchMatmulGetTmpBufSize)
INFERCHECK_DECLARED(int32_t, BatchMatmulGetTmpBufSizeV2)
