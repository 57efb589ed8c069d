#pragma once

#include "graph/types.h"
#include "platform/soc_spec.h"

// Names for code that must also build where the toolkit's enums lack the newer ones.
namespace Ops::Base {

inline constexpr NpuArch DAV_1001 = NpuArch::DAV_1001;
inline constexpr NpuArch DAV_1002 = NpuArch::DAV_1002;
inline constexpr NpuArch DAV_1003 = NpuArch::DAV_1003;
inline constexpr NpuArch DAV_1004 = NpuArch::DAV_1004;
inline constexpr NpuArch DAV_1999 = NpuArch::DAV_1999;
inline constexpr NpuArch DAV_2002 = NpuArch::DAV_2002;
inline constexpr NpuArch DAV_2003 = NpuArch::DAV_2003;
inline constexpr NpuArch DAV_2004 = NpuArch::DAV_2004;
inline constexpr NpuArch DAV_2006 = NpuArch::DAV_2006;
inline constexpr NpuArch DAV_2102 = NpuArch::DAV_2102;
inline constexpr NpuArch DAV_2103 = NpuArch::DAV_2103;
inline constexpr NpuArch DAV_2104 = NpuArch::DAV_2104;
inline constexpr NpuArch DAV_2201 = NpuArch::DAV_2201;
inline constexpr NpuArch DAV_3002 = NpuArch::DAV_3002;
inline constexpr NpuArch DAV_3003 = NpuArch::DAV_3003;
inline constexpr NpuArch DAV_3004 = NpuArch::DAV_3004;
inline constexpr NpuArch DAV_3102 = NpuArch::DAV_3102;
inline constexpr NpuArch DAV_3103 = NpuArch::DAV_3103;
inline constexpr NpuArch DAV_3113 = NpuArch::DAV_3113;
inline constexpr NpuArch DAV_3502 = NpuArch::DAV_3502;
inline constexpr NpuArch DAV_3505 = NpuArch::DAV_3505;
inline constexpr NpuArch DAV_3510 = NpuArch::DAV_3510;
inline constexpr NpuArch DAV_3801 = NpuArch::DAV_3801;
inline constexpr NpuArch DAV_5101 = NpuArch::DAV_5101;
inline constexpr NpuArch DAV_5102 = NpuArch::DAV_5102;
inline constexpr NpuArch DAV_5161 = NpuArch::DAV_5161;
inline constexpr NpuArch DAV_5162 = NpuArch::DAV_5162;
inline constexpr NpuArch DAV_9201 = NpuArch::DAV_9201;
inline constexpr NpuArch DAV_9202 = NpuArch::DAV_9202;
inline constexpr NpuArch DAV_9301 = NpuArch::DAV_9301;
inline constexpr NpuArch DAV_RESV = NpuArch::DAV_RESV;

using ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT8, ge::DT_INT32, ge::DT_UINT8, ge::DT_INT16, ge::DT_UINT16,
    ge::DT_UINT32, ge::DT_INT64, ge::DT_UINT64, ge::DT_DOUBLE, ge::DT_BOOL, ge::DT_STRING,
    ge::DT_DUAL_SUB_INT8, ge::DT_DUAL_SUB_UINT8, ge::DT_COMPLEX64, ge::DT_COMPLEX128, ge::DT_QINT8,
    ge::DT_QINT16, ge::DT_QINT32, ge::DT_QUINT8, ge::DT_QUINT16, ge::DT_RESOURCE, ge::DT_STRING_REF,
    ge::DT_DUAL, ge::DT_VARIANT, ge::DT_BF16, ge::DT_UNDEFINED, ge::DT_INT4, ge::DT_UINT1, ge::DT_INT2,
    ge::DT_UINT2, ge::DT_COMPLEX32, ge::DT_HIFLOAT8, ge::DT_FLOAT8_E5M2, ge::DT_FLOAT8_E4M3FN,
    ge::DT_FLOAT8_E8M0, ge::DT_FLOAT6_E3M2, ge::DT_FLOAT6_E2M3, ge::DT_FLOAT4_E2M1, ge::DT_FLOAT4_E1M2,
    ge::DT_HIFLOAT4, ge::DT_MAX;
inline constexpr auto DT_HIFLOAT4_SCALE = static_cast<ge::DataType>(43);

}  // namespace Ops::Base
