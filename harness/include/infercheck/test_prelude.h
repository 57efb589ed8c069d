#pragma once

// Precompiled, and included before each of a tree's tests.

#include <gtest/gtest.h>

#include "infercheck/builders.h"
#include "infercheck/prelude.h"
#include "infercheck/space_registry.h"
