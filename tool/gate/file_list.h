#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace infercheck::gate {

/// Every path that a list of changed files may mean. It has a path on each line, perhaps quoted as git does
/// or in the columns of `--name-status`; or paths that each end with NUL; or paths between spaces or commas.
/// A reading too many costs a little time, where one too few would let a change through.
std::vector<std::string> parse_file_list(std::string_view content);

}  // namespace infercheck::gate
