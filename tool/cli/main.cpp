#include <exception>

#include "tool/cli/command_line.h"
#include "tool/cli/console.h"

int main(int argc, char** argv) {
  try {
    return infercheck::cli::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    infercheck::cli::print_error(error.what());
    return infercheck::cli::kNotDone;
  }
}
