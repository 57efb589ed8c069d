set(parsers infercheck_gate)

# Runs the seeds, which include every input that once showed a fault.
add_executable(parser_seeds harness.cpp)
target_link_libraries(parser_seeds PRIVATE ${parsers})
target_link_options(parser_seeds PRIVATE -fsanitize=fuzzer)
file(GLOB seeds CONFIGURE_DEPENDS seeds/*)
add_test(NAME parsers.seeds COMMAND parser_seeds ${seeds})

# The same harness over instrumented copies of the parsers. docs/limits.md says how to run it.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/core/*.cpp" "${PROJECT_SOURCE_DIR}/core/*/*.cpp"
  "${PROJECT_SOURCE_DIR}/tool/config/*.cpp" "${PROJECT_SOURCE_DIR}/tool/tables/*.cpp")
foreach(name IN ITEMS gate/baseline gate/file_list protocol/json compile/literals compile/tiling)
  list(APPEND sources "${PROJECT_SOURCE_DIR}/tool/${name}.cpp")
endforeach()
add_executable(parser_fuzzer EXCLUDE_FROM_ALL harness.cpp ${sources})
set_target_properties(parser_fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(parser_fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(parser_fuzzer PRIVATE ${sanitizers})
find_package(tomlplusplus REQUIRED)
target_link_libraries(parser_fuzzer PRIVATE ${parsers} tomlplusplus::tomlplusplus)
