find_package(nlohmann_json REQUIRED)
infercheck_layer(compile UNITY USES infercheck_cache infercheck_tree
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# A build must know which symbols a program gives its libraries, without linking the host or loading anything.
function(infercheck_list_symbols name)
  set(list "${INFERCHECK_SHARE_DIR}/${name}_symbols.txt")
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT "${list}" DEPENDS ${files} VERBATIM
    COMMAND "${CMAKE_NM}" --extern-only --defined-only --portability ${files} > "${list}")
  add_custom_target(infercheck_${name}_symbols DEPENDS "${list}")
  add_dependencies(infercheck_compile infercheck_${name}_symbols)
endfunction()
find_package(GTest REQUIRED)
infercheck_list_symbols(host infercheck_host infercheck_reference infercheck_core)
infercheck_list_symbols(tester infercheck_host infercheck_harness GTest::gtest GTest::gmock)
