#pragma once

#include "infercheck/builders.h"

// Each tree has this class in a namespace of its own, which the compiler's command line names.
#ifdef INFERCHECK_ANY_VALUES
INFERCHECK_ANY_VALUES
#endif

// Tests rely on these: the trees' headers have them.
// NOLINTBEGIN(misc-unused-using-decls)
using ge::AscendString;
using std::string;
using std::vector;
// NOLINTEND(misc-unused-using-decls)
