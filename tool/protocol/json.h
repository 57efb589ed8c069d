#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/protocol/event.h"
#include "tool/protocol/job.h"

// The readers throw Error.
namespace infercheck::protocol {

/// An event is one line. A job is one, and one more for each of its cases.
std::string to_json(const Job& job);
std::string to_json(const Event& event);
Job parse_job(std::string_view json);
Event parse_event(std::string_view json);

/// The `--json` report.
std::string to_json(const RunResult& run);
RunResult parse_run(std::string_view json);
std::string to_json(const DiffResult& diff);
DiffResult parse_diff(std::string_view json);

struct Frame {
  std::string function;
  std::string file;
  int line = 0;
};

/// One line of llvm-symbolizer's JSON output: an address's frames, innermost first.
std::vector<Frame> parse_frames(std::string_view json);

}  // namespace infercheck::protocol
