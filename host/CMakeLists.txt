# The CANN headers alone, for code that must also build against the real toolkit.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include_roots.txt)
file(STRINGS include_roots.txt roots)
add_library(infercheck_cann INTERFACE)
foreach(root IN LISTS roots)
  target_include_directories(infercheck_cann INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${root}>")
endforeach()

infercheck_layer(host USES infercheck_core infercheck_cann)

# What `infercheck check` builds an operator with, for the sources of a test program. Only what instrumented code
# alone calls is sent to the guard, since the rest of the program is linked with the same options.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS instrument.rsp intercept.rsp)
file(STRINGS instrument.rsp clang_options)
file(STRINGS instrument.rsp gcc_options REGEX "^-f(sanitize=|no-sanitize-recover|sanitize-recover)")
string(REPLACE "array-bounds" "bounds" gcc_options "${gcc_options}")
file(STRINGS intercept.rsp wraps REGEX "=__")
list(TRANSFORM wraps PREPEND "LINKER:")
add_library(infercheck_sanitizers INTERFACE)
target_compile_options(infercheck_sanitizers INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:${clang_options}>" "$<$<CXX_COMPILER_ID:GNU>:${gcc_options}>")
target_link_options(infercheck_sanitizers INTERFACE -fsanitize=address ${wraps})

# These loops run over a few dims. A call to memcpy, which AddressSanitizer intercepts, or the set-up of a
# vector loop would cost more than the work.
set_source_files_properties(
  runtime/attributes.cpp runtime/call.cpp runtime/inputs.cpp runtime/outputs.cpp api/op_common.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fno-builtin-memcpy;-fno-builtin-memset;-fno-vectorize;-fno-unroll-loops")
