find_package(GTest REQUIRED)

# A worker that also gives its libraries all of the harness, GoogleTest and GoogleMock.
infercheck_loader(infercheck-tester main.cpp $<TARGET_OBJECTS:infercheck_harness>)
target_link_libraries(infercheck-tester PRIVATE infercheck_harness)
target_link_options(infercheck-tester PRIVATE -fsanitize=address
  "LINKER:--whole-archive,$<TARGET_FILE:GTest::gtest>,$<TARGET_FILE:GTest::gmock>,--no-whole-archive")
add_dependencies(infercheck-worker infercheck-tester)
