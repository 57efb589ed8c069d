infercheck_layer(fuzz USES infercheck_properties)

# Clang keeps its runtimes in one of two layouts, and its driver knows which.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --print-runtime-dir
  OUTPUT_VARIABLE runtime_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir
  OUTPUT_VARIABLE resource_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(INFERCHECK_LIBFUZZER REQUIRED NO_DEFAULT_PATH
  NAMES libclang_rt.fuzzer_no_main.a "libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a"
  PATHS "${runtime_dir}" "${resource_dir}/lib/linux")
target_link_libraries(infercheck_fuzz PUBLIC "${INFERCHECK_LIBFUZZER}")
