#pragma once

#include <array>
#include <string_view>

#include "core/text/case_file.h"
#include "core/text/parse.h"

// A row of a `tests/st` table as a case. docs/cases.md describes the columns.
namespace infercheck {

/// The columns that say something about inference.
inline constexpr auto kRowColumns = std::to_array<std::string_view>(
    {"op_name", "input_shapes", "input_ori_shapes", "input_dtypes", "input_formats", "input_ori_formats",
     "attributes", "output_shapes", "output_ori_shapes", "output_shape_unknown_indexes", "soc_series"});

/// Stands for a column in a row whose cells could not be told apart. Its cell is the cause.
inline constexpr std::string_view kRowFault = "fault";

/// Empty if the row has no such column.
std::string_view cell_of(const CaseLine& row, std::string_view column);

/// Reads a row, or else a line of case text. Throws TextError.
ParsedCase parse_stored(const CaseLine& line, const Signature& signature);

}  // namespace infercheck
