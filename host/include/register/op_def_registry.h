#pragma once

#include "register/op_def.h"

namespace infercheck::host {

/// The constructor runs later, when the operator is described, and so after every other initialiser.
int add_definition(const char* op, ops::OpDef (*construct)(const char* op));
int add_chip_config(const char* op, const char* chip, ops::OpAICoreConfig (*construct)());

}  // namespace infercheck::host

#define OP_ADD(op, ...)                                                                  \
  [[maybe_unused]] static const int g_##op##_added = ::infercheck::host::add_definition( \
      #op, [](const char* infercheck_name) -> ::ops::OpDef { return op(infercheck_name); })

#define REGISTER_OP_AICORE_CONFIG(op, chip, construct)                                      \
  [[maybe_unused]] static const int INFERCHECK_JOIN(infercheck_chip_config_, __COUNTER__) = \
      ::infercheck::host::add_chip_config(#op, #chip, construct)
