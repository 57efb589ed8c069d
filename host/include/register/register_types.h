#pragma once

#include "graph/compiler_def.h"
