# infercheck_ask_to_install(PROBLEM DEBIAN_PACKAGES CONDA_PACKAGES): stops with one line. CMake does not wrap a
# message that starts with a space.
function(infercheck_ask_to_install problem debian conda)
  message(FATAL_ERROR " ${problem} (on Debian or Ubuntu: apt install ${debian}; from conda-forge: ${conda})")
endfunction()

function(infercheck_ask_for_clang problem)
  infercheck_ask_to_install("infercheck needs Clang 22 or later, ${problem}"
    "clang-22 libclang-rt-22-dev lld-22 llvm-22" "clangxx compiler-rt lld llvm-tools")
endfunction()

function(infercheck_reject_old_clang result compiler)
  execute_process(COMMAND "${compiler}" -dumpversion OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT version VERSION_GREATER_EQUAL 22)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# A distribution's default compiler is usually GCC or an old Clang, so look for a recent Clang unless the caller
# chose a compiler. Stopping here caches no compiler, so the same command works once Clang is installed.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  find_program(INFERCHECK_CLANG NAMES clang++-22 clang++ VALIDATOR infercheck_reject_old_clang)
  if(INFERCHECK_CLANG)
    set(CMAKE_CXX_COMPILER "${INFERCHECK_CLANG}")
  elseif(INFERCHECK_BUILD_TOOL OR NOT DEFINED INFERCHECK_BUILD_TOOL)
    infercheck_ask_for_clang("and there is none on PATH")
  endif()
endif()
