// The guard handles signals, and an abandoned call leaks. A small quarantine keeps the heap in the cache.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:symbolize=0:"
         "malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=64:detect_odr_violation="
         "0:"
         "max_allocation_size_mb=1024:detect_container_overflow=0:check_printf=0:replace_intrin=0";
}
