find_package(benchmark REQUIRED)

add_executable(infercheck_latency latency.cpp)
set_target_properties(infercheck_latency PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_BIN_DIR}")
target_link_libraries(infercheck_latency
  PRIVATE infercheck_ops infercheck_host infercheck_system benchmark::benchmark)

# Times nothing that matters: it fails if an operator has no case to run, or allocates on an accepted one.
add_test(NAME bench.latency COMMAND infercheck_latency --benchmark_min_time=0.001)
