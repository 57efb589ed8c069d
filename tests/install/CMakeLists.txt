# Each test is the function of that name in install_test.sh.
foreach(name IN ITEMS runs_after_a_move builds_the_example uses_the_compilers_runtime asks_for_missing_tools
    carries_its_libraries builds_in_a_parent_and_leaves_it_alone)
  add_test(NAME install.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" ${name}
    "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")
endforeach()
