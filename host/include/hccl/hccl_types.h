#pragma once

#include "hccl/hcom.h"
