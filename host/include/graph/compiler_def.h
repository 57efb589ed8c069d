#pragma once

// What CANN's headers put around their declarations.
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY
#define GE_FUNC_VISIBILITY
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define ATTRIBUTED_DEPRECATED(replacement)
#define ATTRIBUTED_NOT_SUPPORT()
#define ATTRIBUTE_USED __attribute__((used))
#define WEAK_SYMBOL __attribute__((weak))
#define FORMAT_PRINTF(format_index, first_argument)
#ifndef VAR_UNUSED
#define VAR_UNUSED __attribute__((unused))
#endif
