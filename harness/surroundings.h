#pragma once

#include <string>

// What a test can learn of its surroundings.
namespace infercheck::harness {

/// Where a test believes its program to be, with a slash at the end.
inline std::string program_folder;

/// The trees build their test program four folders below the root, and tests find their data files from
/// there. The test's path is from the root, which is the current folder.
void place_program_near(const std::string& test);

}  // namespace infercheck::harness
