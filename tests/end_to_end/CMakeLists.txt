infercheck_unit_test(end_to_end infercheck_protocol infercheck_system)
target_compile_definitions(end_to_end_test PRIVATE "INFERCHECK_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
add_dependencies(end_to_end_test infercheck)
