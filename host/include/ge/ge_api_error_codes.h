#pragma once

#include "ge_common/api_error_codes.h"
