#pragma once

#include <string>
#include <vector>

#include "tool/protocol/event.h"

// The reports of `infercheck test`.
namespace infercheck::report {

struct TestedFile {
  /// From the directory that the command ran in, as are the results' files.
  std::string path;
  /// A file that cannot be run has a failed result with no name.
  std::vector<protocol::TestResult> results;
};

std::size_t count_tests(const std::vector<TestedFile>& files, protocol::TestResult::Verdict verdict);

/// Each failure as a compiler diagnostic, and then `N passed, N failed`.
std::string render_tests(const std::vector<TestedFile>& files);

std::string render_junit(const std::vector<TestedFile>& files, double seconds);

}  // namespace infercheck::report
