#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck::report {

/// `12,345`.
std::string with_commas(std::uint64_t count);

/// `1 error`, `2 errors`.
std::string counted(std::uint64_t count, std::string_view noun);

/// A line of source without its indentation, cut short if it is long.
std::string brief_code(std::string_view line);

using Row = std::vector<std::string>;

/// Indented lines of aligned, escaped cells. `alignment` has an `l` or an `r` for each column.
std::string render_table(const std::vector<Row>& rows, std::string_view alignment);

}  // namespace infercheck::report
