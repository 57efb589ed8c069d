#pragma once

// What the worker, exported fuzzers and the suite ask of AddressSanitizer, so that they see the same faults.
// The guard handles signals. A small quarantine keeps the heap in the cache. The red zone holds 25 dims: with
// the usual 16 bytes, a wrong axis lands unseen in the next block.
#define INFERCHECK_ASAN_OPTIONS                                                                       \
  "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:quarantine_size_mb=1:redzone=256:" \
  "detect_odr_violation=0:detect_container_overflow=0:check_printf=0"

/// For a program that loads operators. An abandoned call leaks.
#define INFERCHECK_WORKER_ASAN_OPTIONS                                                    \
  INFERCHECK_ASAN_OPTIONS                                                                 \
  ":detect_leaks=0:symbolize=0:malloc_context_size=0:thread_local_quarantine_size_kb=64:" \
  "allocator_release_to_os_interval_ms=-1:max_allocation_size_mb=1024:replace_intrin=0"
