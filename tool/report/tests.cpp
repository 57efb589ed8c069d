#include "tool/report/tests.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "tool/report/layout.h"

namespace infercheck::report {

using enum protocol::TestResult::Verdict;

std::size_t count_tests(const std::vector<TestedFile>& files, protocol::TestResult::Verdict verdict) {
  std::size_t count = 0;
  for (const TestedFile& file : files)
    count += std::ranges::count(file.results, verdict, &protocol::TestResult::verdict);
  return count;
}

std::string render_tests(const std::vector<TestedFile>& files) {
  std::string out;
  std::size_t not_run = 0;
  for (const TestedFile& file : files) {
    for (const protocol::TestResult& test : file.results) {
      if (test.verdict != failed) continue;
      not_run += test.name.empty() ? 1 : 0;
      out += escape_controls(fmt::format(
                 "{}{}: error: {}", test.file, test.line > 0 ? ":" + std::to_string(test.line) : "",
                 test.name.empty() ? file.path + " cannot be run" : test.name + " fails")) +
             "\n";
      for (const std::string& line : split(test.message, "\n")) out += "  " + escape_controls(line) + "\n";
      if (!test.calls.empty()) out += "  call: " + escape_controls(test.calls.back().text) + "\n";
      out += "\n";
    }
  }
  out += counted(files.size(), "test file");
  if (not_run > 0)
    out += fmt::format(", of which {} cannot be run and {} as one failure", not_run,
                       not_run == 1 ? "counts" : "each count");
  if (const std::size_t count = count_tests(files, skipped); count > 0)
    out += "; " + counted(count, "test") + " skipped";
  return fmt::format("{}\n{} passed, {} failed\n", out, count_tests(files, passed),
                     count_tests(files, failed));
}

}  // namespace infercheck::report
