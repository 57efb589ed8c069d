#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck::gate {

/// Every path that a list of changed files may mean. It has a path on each line, perhaps quoted as git does
/// or in the columns of `--name-status`; or paths that each end with NUL; or paths between spaces or commas.
/// A reading too many costs a little time, where one too few would let a change through.
/// Throws Error for a line that names nothing that exists, and reads like data or a message instead of the
/// path of a deleted file.
std::vector<std::string> parse_file_list(const std::string& file, std::string_view content,
                                         const std::function<bool(const std::string&)>& exists);

}  // namespace infercheck::gate
