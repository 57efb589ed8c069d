find_package(benchmark REQUIRED)

infercheck_layer(timing USES infercheck_host benchmark::benchmark EXCLUDE main.cpp)

# A worker with no sanitizer.
infercheck_loader(infercheck-timer main.cpp)
target_link_libraries(infercheck-timer PRIVATE infercheck_timing)
add_dependencies(infercheck-worker infercheck-timer)
