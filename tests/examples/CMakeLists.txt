add_subdirectory("${PROJECT_SOURCE_DIR}/examples/halve" halve)
