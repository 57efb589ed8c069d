#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/case_file.h"

namespace infercheck {

/// A `tests/st` CSV file.
struct CaseTable {
  /// A row whose cells cannot be told apart has its cause under kRowFault.
  std::vector<CaseLine> rows;
  std::size_t disabled_rows = 0;
  /// It has a header of test cases, but for an API's arguments or in some other layout.
  bool is_foreign = false;
  bool has_header = false;
};

/// Cells may be parted by commas, semicolons or tabs. Lines above the header are ignored.
CaseTable read_case_table(const std::string& file, std::string_view text);

/// At most `most` rows, in their order, which differ as much as they can in ranks, dtypes and attributes.
std::vector<CaseLine> sample_rows(std::vector<CaseLine> rows, std::size_t most);

}  // namespace infercheck
