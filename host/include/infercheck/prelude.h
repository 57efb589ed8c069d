#pragma once

// Precompiled, and included before every source under test. It holds what such a source gets from the
// toolkit's registration header in any case. Headers with macros or short names that a source may define
// for itself (log/log.h, register/op_def.h, <cmath>) stay out, and keep their weight in infercheck/.

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <climits>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "infercheck/logging.h"
#include "register/op_impl_registry.h"
