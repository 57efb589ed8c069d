# This file is installed with the sources beside it, and the package adds it to the user's project. They are
# compiled there because they must match that project's own GoogleTest and RapidCheck.

if(INFERCHECK_BUILD_TESTS)
  set(need REQUIRED)
else()
  set(need QUIET)
endif()
if(NOT TARGET rapidcheck)
  find_package(rapidcheck ${need})
endif()
if(NOT TARGET GTest::gtest)
  find_package(GTest ${need})
endif()

function(infercheck_suite_library name)
  add_library(infercheck_${name} STATIC EXCLUDE_FROM_ALL ${name}.cpp ${name}.h)
  add_library(infercheck::${name} ALIAS infercheck_${name})
  target_link_libraries(infercheck_${name} PUBLIC ${ARGN})
endfunction()

if(TARGET rapidcheck)
  infercheck_suite_library(generators infercheck::properties rapidcheck)
  if(TARGET GTest::gtest)
    infercheck_suite_library(suite infercheck::generators GTest::gtest)
  endif()
endif()
