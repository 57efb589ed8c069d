cmake_minimum_required(VERSION 4.4)
project(halve LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(infercheck REQUIRED)
  enable_testing()
endif()

# One ctest test for each law, and those in halve_test.cpp. Linking the model is enough to use it.
infercheck_add_laws(halve
  SOURCES halve_infershape.cpp halve_tiling.cpp halve_model.cpp halve_test.cpp PROTOS halve_proto.h SANITIZE)
target_compile_definitions(halve PRIVATE "HALVE_PROTO=\"${CMAKE_CURRENT_SOURCE_DIR}/halve_proto.h\"")
