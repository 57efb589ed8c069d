#pragma once

#include <map>
#include <string_view>

#include <vector>
#include "core/dtype.h"

namespace infercheck {

/// Each DATATYPE clause's symbol, and the code that it stands for.
using DTypeSymbols = std::map<std::string_view, std::string_view>;

/// What the dtype argument of a REG_OP clause allows. Real ones are not all valid C++, so only the names
/// count. One unknown name makes the set empty, since a part of the set would pass for the whole.
DTypeSet read_declared_dtypes(std::string_view code, const DTypeSymbols& symbols);

/// The places among the symbols of those that the code quotes.
std::vector<std::size_t> find_symbols(std::string_view code, const DTypeSymbols& symbols);

}  // namespace infercheck
