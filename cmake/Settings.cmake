# A project that includes this one keeps its own build type, flags and linker.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(INFERCHECK_BUILD_TOOL)
  include(cmake/RequireToolchain.cmake)
  add_link_options(-fuse-ld=lld)
  # Unlike RUNPATH, RPATH also serves the libraries that the tarball's libraries need.
  add_link_options(LINKER:--disable-new-dtags)
endif()

# The build folder mirrors an installation, so the tool finds its files the same way in both.
set(INFERCHECK_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(INFERCHECK_LIBEXEC_DIR "${PROJECT_BINARY_DIR}/libexec/infercheck")
set(INFERCHECK_SHARE_DIR "${PROJECT_BINARY_DIR}/share/infercheck")
file(MAKE_DIRECTORY "${INFERCHECK_SHARE_DIR}")
foreach(folder IN ITEMS host harness ops corpus)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${INFERCHECK_SHARE_DIR}/${folder}" SYMBOLIC)
endforeach()
# The headers that a user's model is compiled against.
file(MAKE_DIRECTORY "${INFERCHECK_SHARE_DIR}/include")
foreach(folder IN ITEMS core reference)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${INFERCHECK_SHARE_DIR}/include/${folder}" SYMBOLIC)
endforeach()

if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()
