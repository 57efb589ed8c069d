find_package(CLI11 REQUIRED)
infercheck_layer(mutation USES infercheck_tree infercheck_config infercheck_protocol infercheck_system
  EXCLUDE main.cpp)

add_executable(infercheck_mutants main.cpp)
set_target_properties(infercheck_mutants PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_BIN_DIR}")
target_link_libraries(infercheck_mutants PRIVATE infercheck_mutation CLI11::CLI11)
# CLI11 is slow to optimise, and runs once.
target_compile_options(infercheck_mutants PRIVATE -O0)
target_compile_definitions(infercheck_mutants PRIVATE
  "INFERCHECK_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "INFERCHECK_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  "INFERCHECK_PROGRAM=\"$<TARGET_FILE:infercheck>\""
  "INFERCHECK_WORKER=\"$<TARGET_FILE:infercheck-worker>\"")
add_dependencies(infercheck_mutants infercheck)
