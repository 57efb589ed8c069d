#pragma once

#include "tool/cli/arguments.h"

// Each returns the exit status, or throws Error.
namespace infercheck::cli {

int run_check(const Arguments& arguments);
int run_fuzz(const Arguments& arguments);
int run_infer(const Arguments& arguments);
int run_replay(const Arguments& arguments);
int run_list(const Arguments& arguments);

}  // namespace infercheck::cli
