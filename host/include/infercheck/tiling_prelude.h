#pragma once

// Precompiled, and included before every tiling source.

#include <cmath>

#include "infercheck/prelude.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
