#pragma once

#include "tool/tree/catalogue.h"

namespace infercheck::tree {

/// Deals with the searched parts that none of the tree's operators has taken. One that gives an answer
/// becomes an operator, and the others are listed as unchecked.
void account_for_the_rest(const Parts& searched, Catalogue& catalogue, bool with_tiling, Tree& tree);

}  // namespace infercheck::tree
