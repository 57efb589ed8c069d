#pragma once

#include <cstdint>

#include "infercheck/hooks.h"

// A kernel's template arguments, which only tiling selects. The declarations are dropped unread.
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true);
#define ASCENDC_TPL_SEL(...) static_assert(true);
#define ASCENDC_TPL_SEL_PARAM(...) ::infercheck::host::unsupported()
#define GET_TPL_TILING_KEY(...) (::infercheck::host::unsupported(), uint64_t{0})
