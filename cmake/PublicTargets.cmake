# The libraries that other projects link, under the same names through FetchContent and find_package.
set(INFERCHECK_PUBLIC_LAYERS cann sanitizers core host models reference properties)
foreach(layer IN LISTS INFERCHECK_PUBLIC_LAYERS)
  add_library(infercheck::${layer} ALIAS infercheck_${layer})
  set_target_properties(infercheck_${layer} PROPERTIES EXPORT_NAME ${layer})
endforeach()
target_compile_features(infercheck_core INTERFACE cxx_std_23)
target_compile_features(infercheck_cann INTERFACE cxx_std_17)

if(INFERCHECK_BUILD_TOOL)
  add_executable(infercheck::infercheck ALIAS infercheck)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # The parent builds only the layers that it links.
  foreach(layer IN LISTS INFERCHECK_PUBLIC_LAYERS)
    set_target_properties(infercheck_${layer} PROPERTIES EXCLUDE_FROM_ALL ON)
  endforeach()
endif()

# The host tunes some of its files with options and a built-in that only Clang has.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  file(GLOB_RECURSE host_sources "${PROJECT_SOURCE_DIR}/host/*.cpp")
  set_source_files_properties(${host_sources} TARGET_DIRECTORY infercheck_host PROPERTIES COMPILE_OPTIONS "")
  target_compile_definitions(infercheck_host PRIVATE __builtin_memset_inline=__builtin_memset)
endif()
