find_package(GTest REQUIRED)
include(GoogleTest)
infercheck_precompile(precompiled_for_tests <gmock/gmock.h> <gtest/gtest.h>)
target_compile_options(precompiled_for_tests PRIVATE -O0)
target_link_libraries(precompiled_for_tests PRIVATE GTest::gmock)

# infercheck_unit_test(NAME target...): one executable from the current folder. Its files compile as one
# unit without optimisation, because GoogleTest's headers dominate the time to build and lint a test.
function(infercheck_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_test PRIVATE -O0)
  target_precompile_headers(${name}_test REUSE_FROM precompiled_for_tests)
  target_compile_definitions(${name}_test PRIVATE "INFERCHECK_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
  target_link_libraries(${name}_test PRIVATE GTest::gtest_main GTest::gmock ${ARGN})
  gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
