# A distribution's default compiler is usually GCC or an old Clang, so look for a recent Clang unless
# the caller chose a compiler.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(INFERCHECK_CLANG NAMES clang++-19 clang++-21 clang++-20 clang++-18 clang++-17 clang++-16 clang++)
  if(INFERCHECK_CLANG)
    set(CMAKE_CXX_COMPILER "${INFERCHECK_CLANG}")
  endif()
endif()
