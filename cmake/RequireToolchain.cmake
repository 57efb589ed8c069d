if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  infercheck_ask_for_clang(
    "but this build folder uses ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}: configure it with --fresh")
endif()
string(REGEX MATCH "^[0-9]+" INFERCHECK_CLANG_MAJOR "${CMAKE_CXX_COMPILER_VERSION}")

# Only success is remembered, so that configuring again notices a new package.
function(infercheck_require_link what flag debian conda)
  string(MAKE_C_IDENTIFIER "INFERCHECK_LINKS${flag}" links)
  if(NOT ${links})
    try_compile(${links} SOURCE_FROM_CONTENT main.cpp "int main() {}\n" LINK_OPTIONS -fuse-ld=lld ${flag})
  endif()
  if(NOT ${links})
    infercheck_ask_to_install("${what} is not installed" "${debian}" "${conda}")
  endif()
endfunction()

infercheck_require_link("ld.lld" -fuse-ld=lld lld-${INFERCHECK_CLANG_MAJOR} lld)
infercheck_require_link("Clang's sanitizer runtime" -fsanitize=address
  libclang-rt-${INFERCHECK_CLANG_MAJOR}-dev compiler-rt)

file(REAL_PATH "${CMAKE_CXX_COMPILER}" compiler)
cmake_path(GET compiler PARENT_PATH compiler_folder)
find_program(INFERCHECK_SYMBOLIZER NAMES llvm-symbolizer-${INFERCHECK_CLANG_MAJOR} llvm-symbolizer
  HINTS "${compiler_folder}")
if(NOT INFERCHECK_SYMBOLIZER)
  infercheck_ask_to_install("llvm-symbolizer is not installed" llvm-${INFERCHECK_CLANG_MAJOR} llvm-tools)
endif()
