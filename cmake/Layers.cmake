# infercheck_precompile(NAME header...): a target whose precompiled headers others reuse. Parsing the standard
# library would otherwise be a third of the build.
function(infercheck_precompile name)
  file(CONFIGURE OUTPUT "${name}.cpp" CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <set> <span> <sstream> <string> <unordered_map> <variant> <vector> ${ARGN})
endfunction()

if(PROJECT_IS_TOP_LEVEL)
  infercheck_precompile(infercheck_precompiled)
  # An upgraded package keeps its headers' old dates, so nothing is rebuilt, and Clang would then refuse the result.
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-validate-pch>")
endif()

# infercheck_layer(NAME [USES target...] [PRIVATE target...] [EXCLUDE folder...] [UNITY])
#
# Makes the library infercheck_NAME from the current folder. Its headers are reached through a link that
# exposes this folder alone, so a file can include only the layers that its target lists.
# UNITY compiles its files in batches, for a layer whose time goes into headers and that is linked whole.
function(infercheck_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNITY" "" "USES;PRIVATE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.h)
  foreach(excluded IN LISTS arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${excluded}")
  endforeach()

  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  get_filename_component(link_parent "${view}/${folder}" DIRECTORY)
  file(MAKE_DIRECTORY "${link_parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${folder}" SYMBOLIC)

  add_library(infercheck_${name} STATIC ${sources})
  set_target_properties(infercheck_${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(PROJECT_IS_TOP_LEVEL)
    target_precompile_headers(infercheck_${name} REUSE_FROM infercheck_precompiled)
  endif()
  if(arg_UNITY)
    set_target_properties(infercheck_${name} PROPERTIES UNITY_BUILD ON)
  endif()
  target_include_directories(infercheck_${name} PUBLIC "$<BUILD_INTERFACE:${view}>")
  target_link_libraries(infercheck_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
