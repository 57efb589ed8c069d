# A project that fetches infercheck. Configuring it fails if that changes its settings or brings in too much.
cmake_minimum_required(VERSION 4.4)
project(parent LANGUAGES CXX)
enable_testing()

set(settings_before "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS_RELEASE}|${CMAKE_CXX_STANDARD}")
include(FetchContent)
FetchContent_Declare(infercheck SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
FetchContent_MakeAvailable(infercheck)

if(NOT settings_before STREQUAL "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS_RELEASE}|${CMAKE_CXX_STANDARD}")
  message(FATAL_ERROR "infercheck changed this project's settings")
endif()
foreach(unwanted IN ITEMS infercheck infercheck_system infercheck_latency core_test)
  if(TARGET ${unwanted})
    message(FATAL_ERROR "infercheck added ${unwanted}")
  endif()
endforeach()

add_subdirectory("${infercheck_SOURCE_DIR}/examples/halve" halve)
