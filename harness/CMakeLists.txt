find_package(GTest REQUIRED)
infercheck_layer(harness USES infercheck_host GTest::gtest)
target_include_directories(infercheck_harness BEFORE PRIVATE include)

# A tree's tests are compiled against the very GoogleTest that runs them, so its headers go with the program.
get_target_property(gtest_dirs GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
file(MAKE_DIRECTORY "${INFERCHECK_SHARE_DIR}/googletest")
foreach(part IN ITEMS gtest gmock)
  find_path(INFERCHECK_${part}_DIR ${part}/${part}.h HINTS ${gtest_dirs} REQUIRED)
  file(CREATE_LINK "${INFERCHECK_${part}_DIR}/${part}" "${INFERCHECK_SHARE_DIR}/googletest/${part}" SYMBOLIC)
endforeach()
