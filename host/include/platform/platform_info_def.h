#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Sources rely on these: CANN's header has them.
// NOLINTBEGIN(misc-unused-using-decls)
using std::map;
using std::string;
using std::vector;
// NOLINTEND(misc-unused-using-decls)

namespace fe {

struct StrInfo {
  std::string aic_version, ccec_aic_version, ccec_aiv_version, is_support_ai_cpu_compiler, short_soc_version;
};

struct SoCInfo {
  uint32_t ai_core_cnt = 0;
  uint32_t vector_core_cnt = 0;
  uint64_t l2_size = 0;
  int32_t arch_type = 0;
};

struct AiCoreSpec {
  uint64_t l0_a_size, l0_b_size, l0_c_size, l1_size, ub_size, ubblock_size;
};

/// It has only the fields that the host can fill.
struct PlatformInfo {
  StrInfo str_info;
  SoCInfo soc_info;
  AiCoreSpec ai_core_spec{};
};

struct OptionalInfo {
  std::string soc_version;
  std::string core_type;
  uint32_t ai_core_num = 0;
  std::string l1_fusion_flag;
};

}  // namespace fe
