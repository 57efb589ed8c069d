# What find_package(infercheck) reads.
if(CMAKE_VERSION VERSION_LESS 4.4)
  set(infercheck_FOUND FALSE)
  set(infercheck_NOT_FOUND_MESSAGE "infercheck needs CMake 4.4 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/infercheckTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/InfercheckLaws.cmake")

# Several folders of one project may ask for the package.
get_property(infercheck_suite_added GLOBAL PROPERTY INFERCHECK_SUITE_ADDED)
if(CMAKE_CXX_COMPILER_LOADED AND NOT infercheck_suite_added)
  set_property(GLOBAL PROPERTY INFERCHECK_SUITE_ADDED ON)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/suite" "${CMAKE_CURRENT_BINARY_DIR}/infercheck-suite")
endif()
