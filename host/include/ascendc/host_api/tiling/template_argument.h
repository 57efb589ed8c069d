#pragma once

#include <cstdint>
#include <initializer_list>

#include "infercheck/hooks.h"

// A kernel's template arguments, which a tiling key packs.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (ASCENDC_TPL_OUTPUT_BIAS + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace infercheck::host {

/// These are constants, so a list of thousands costs no code.
struct KeyArgument {
  const char* name;
  /// An unsigned one is stored as an index into its values, which start with the way that they are listed.
  bool is_unsigned;
  unsigned bits;
  std::initializer_list<uint64_t> values;
};
using KeyArguments = std::initializer_list<KeyArgument>;
/// The combinations that have a kernel.
using KeySelections = std::initializer_list<KeyArguments>;

/// With no selections, any declared values have a kernel.
uint64_t encode_key(KeyArguments declared, KeySelections selections, std::initializer_list<uint64_t> values);

}  // namespace infercheck::host

#ifndef INFERCHECK_TILING
// Inference has no use for the declarations, which are dropped unread.
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true);
#define ASCENDC_TPL_SEL(...) static_assert(true);
#define GET_TPL_TILING_KEY(...) (::infercheck::host::unsupported(), uint64_t{0})
#else
#define ASCENDC_TPL_ARGS_DECL(op, ...) \
  static const ::infercheck::host::KeyArguments g_tilingDeclareParams{__VA_ARGS__};
// INFERCHECK_NO_KERNEL_LIST is looked at where these are used, since this header may be precompiled.
#define ASCENDC_TPL_SEL INFERCHECK_JOIN(INFERCHECK_SELECT_, INFERCHECK_NO_KERNEL_LIST)
#define INFERCHECK_SELECT_1(...)
#define INFERCHECK_SELECT_INFERCHECK_NO_KERNEL_LIST(...) \
  static const ::infercheck::host::KeySelections g_tilingSelectParams{__VA_ARGS__};
#define GET_TPL_TILING_KEY(...)                                                                    \
  ::infercheck::host::encode_key(g_tilingDeclareParams,                                            \
                                 INFERCHECK_JOIN(INFERCHECK_SELECTED_, INFERCHECK_NO_KERNEL_LIST), \
                                 {__VA_ARGS__})
#define INFERCHECK_SELECTED_1 \
  {                           \
  }
#define INFERCHECK_SELECTED_INFERCHECK_NO_KERNEL_LIST g_tilingSelectParams
#endif
#define ASCENDC_TPL_SEL_PARAM(context, ...) (void)(context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

// clang-format off
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, false, 8, {__VA_ARGS__}}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) {#name, false, 8, {__VA_ARGS__}}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) {#name, false, 8, {__VA_ARGS__}}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) {#name, false, 8, {__VA_ARGS__}}
#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, false, 1, {__VA_ARGS__}}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, true, bits, {__VA_ARGS__}}

#define ASCENDC_TPL_ARGS_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_DTYPE_SEL(name, ...) {#name, false, 0, {__VA_ARGS__}}
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) {#name, false, 0, {__VA_ARGS__}}
#define ASCENDC_TPL_FORMAT_SEL(name, ...) {#name, false, 0, {__VA_ARGS__}}
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) {#name, false, 0, {__VA_ARGS__}}
#define ASCENDC_TPL_BOOL_SEL(name, ...) {#name, false, 0, {__VA_ARGS__}}
#define ASCENDC_TPL_UINT_SEL(name, ...) {#name, true, 0, {__VA_ARGS__}}
// These say how a kernel is built, and are no part of its key.
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) {"", false, 0, {}}
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) {"", false, 0, {}}
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) {"", false, 0, {}}
// clang-format on

// Sources name it in `using namespace`, having included only this.
namespace AscendC {}
