find_package(benchmark REQUIRED)

add_executable(infercheck_latency latency.cpp)
set_target_properties(infercheck_latency PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_BIN_DIR}")
target_link_libraries(infercheck_latency
  PRIVATE infercheck_ops infercheck_timing infercheck_system)

# Times nothing that matters: it fails if an operator has no case to run, or allocates on an accepted one.
add_test(NAME bench.latency COMMAND infercheck_latency --benchmark_min_time=0.001)

add_executable(infercheck_empty_harness empty_harness.cpp)
target_compile_options(infercheck_empty_harness PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_options(infercheck_empty_harness PRIVATE -fsanitize=fuzzer,address,undefined)

add_executable(infercheck_throughput throughput.cpp)
set_target_properties(infercheck_throughput PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_BIN_DIR}")
target_link_libraries(infercheck_throughput
  PRIVATE infercheck_ops infercheck_suite infercheck_protocol infercheck_system benchmark::benchmark)
target_compile_definitions(infercheck_throughput PRIVATE
  "INFERCHECK_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "INFERCHECK_PROGRAM=\"$<TARGET_FILE:infercheck>\""
  "INFERCHECK_EMPTY_HARNESS=\"$<TARGET_FILE:infercheck_empty_harness>\"")
add_dependencies(infercheck_throughput infercheck infercheck_empty_harness)

add_subdirectory(mutants)
