# The CANN headers alone, for code that must also build against the real toolkit.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include_roots.txt)
file(STRINGS include_roots.txt roots)
add_library(infercheck_cann INTERFACE)
foreach(root IN LISTS roots)
  target_include_directories(infercheck_cann INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${root}>")
endforeach()

infercheck_layer(host USES infercheck_core infercheck_cann)

# These loops run over a few dims. A call to memcpy, which AddressSanitizer intercepts, or the set-up of a
# vector loop would cost more than the work.
set_source_files_properties(
  runtime/attributes.cpp runtime/call.cpp runtime/inputs.cpp runtime/outputs.cpp api/op_common.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-builtin-memcpy;-fno-builtin-memset;-fno-vectorize;-fno-unroll-loops")
