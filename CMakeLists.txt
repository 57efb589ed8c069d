cmake_minimum_required(VERSION 4.4)
include(cmake/PreferClang.cmake)
project(infercheck VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Conformance checks and fuzzing for CANN shape and dtype inference")

include(CMakeDependentOption)
option(INFERCHECK_BUILD_TOOL "Build the infercheck command, which needs Clang" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(INFERCHECK_BUILD_TESTS "Build infercheck's own tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
  INFERCHECK_BUILD_TOOL OFF)

include(cmake/Settings.cmake)
include(cmake/Layers.cmake)
include(cmake/InfercheckLaws.cmake)

add_subdirectory(core)
add_subdirectory(host)
add_subdirectory(reference)
add_subdirectory(properties)

if(INFERCHECK_BUILD_TOOL)
  add_subdirectory(fuzz)
  add_subdirectory(harness)
  add_subdirectory(tool)
endif()

include(cmake/PublicTargets.cmake)

if(PROJECT_IS_TOP_LEVEL AND INFERCHECK_BUILD_TOOL)
  add_subdirectory(tool/launcher)
  include(cmake/Install.cmake)
  include(cmake/Packages.cmake)
endif()

if(INFERCHECK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(ops)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
