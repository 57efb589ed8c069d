#include <exception>

#include "tool/cli/console.h"

int main(int argc, char** argv) {
  namespace cli = infercheck::cli;
  try {
    const cli::Arguments arguments = cli::parse_arguments(argc, argv);
    return arguments.command == nullptr ? arguments.status : arguments.command(arguments);
  } catch (const std::exception& error) {
    cli::print_error(error.what());
    return cli::kNotDone;
  }
}
