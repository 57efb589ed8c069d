#pragma once

#include <cstddef>

// The engine's own layout of a context. The host's contexts do not have it.
using FreeCallback = void (*)(void*);

struct AsyncAnyValue {
  union {
    void* pointer;
    unsigned char inplace[sizeof(void*)];
  } data;
  FreeCallback deleter;
};

struct KernelRunContext {
  size_t input_size;
  size_t output_size;
  const void* compute_node_info;
  const void* kernel_extend_info;
  AsyncAnyValue** output_start;
  AsyncAnyValue* values[1];
};
