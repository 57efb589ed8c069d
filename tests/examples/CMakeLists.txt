add_subdirectory("${PROJECT_SOURCE_DIR}/examples/halve" halve)
# The example leaves RapidCheck's seed to chance, as a user may want.
set_property(DIRECTORY "${PROJECT_SOURCE_DIR}/examples/halve" APPEND PROPERTY TEST_INCLUDE_FILES
  "${CMAKE_CURRENT_SOURCE_DIR}/seed.cmake")
