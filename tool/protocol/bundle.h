#pragma once

#include <string>
#include <string_view>

#include "tool/protocol/job.h"

// What follows the program in the file of an exported fuzzer.
namespace infercheck::protocol {

struct Bundle {
  Job job;
  std::string_view library;
};

std::string to_bytes(const Bundle& bundle);
/// From the end of a file. Throws Error.
Bundle parse_bundle(std::string_view file);

}  // namespace infercheck::protocol
