find_package(CLI11 REQUIRED)

# The layer is taken whole, since each command registers itself.
infercheck_layer(cli UNITY USES infercheck_campaign infercheck_compare infercheck_gate infercheck_report
  PRIVATE CLI11::CLI11 EXCLUDE main.cpp)
target_compile_definitions(infercheck_cli PRIVATE "INFERCHECK_VERSION=\"${PROJECT_VERSION}\"")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(infercheck main.cpp $<TARGET_OBJECTS:infercheck_cli>)
target_link_libraries(infercheck PRIVATE infercheck_cli)
set_target_properties(infercheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_BIN_DIR}")
add_dependencies(infercheck infercheck-worker)
