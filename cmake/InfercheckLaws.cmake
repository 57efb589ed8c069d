# infercheck_add_laws(NAME SOURCES file... [PROTOS file...] [LIBRARIES target...] [FAIL_ON error|warning|note]
#                     [SANITIZE])
#
# Builds the infer sources into the test program NAME, and adds one ctest test for each operator and law.
# PROTOS are the files with REG_OP declarations.
function(infercheck_add_laws name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SANITIZE" "FAIL_ON" "SOURCES;PROTOS;LIBRARIES")
  if(NOT TARGET infercheck::suite)
    message(FATAL_ERROR " infercheck_add_laws needs GoogleTest and RapidCheck (on Debian or Ubuntu: apt install "
      "libgtest-dev librapidcheck-dev; or add your own copies before infercheck)")
  endif()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "infercheck_add_laws: ${arg_UNPARSED_ARGUMENTS} should follow SOURCES, PROTOS or LIBRARIES")
  endif()
  if(NOT DEFINED arg_FAIL_ON)
    set(arg_FAIL_ON error)
  elseif(NOT arg_FAIL_ON MATCHES "^(error|warning|note)$")
    message(FATAL_ERROR "infercheck_add_laws: FAIL_ON is error, warning or note, not ${arg_FAIL_ON}")
  endif()
  set(proto_files "")
  foreach(proto IN LISTS arg_PROTOS)
    get_filename_component(proto "${proto}" ABSOLUTE)
    string(APPEND proto_files "R\"path(${proto})path\", ")
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/laws_main.cpp.in" "${name}_main.cpp" @ONLY)

  add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp" ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE infercheck::suite ${arg_LIBRARIES})
  if(arg_SANITIZE)
    target_link_libraries(${name} PRIVATE infercheck::sanitizers)
  endif()
  include(GoogleTest)
  gtest_discover_tests(${name} TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST)
endfunction()
