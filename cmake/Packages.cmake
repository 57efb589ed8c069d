# `cpack` makes a Debian package, and a tarball that also carries the libraries that the programs need.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "infercheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageContents.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_PACKAGE_CONTACT "infercheck maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Builds unmodified operator sources with no CANN toolkit or NPU, and reports\nminimal cases that replay.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${INFERCHECK_CLANG_MAJOR}, lld-${INFERCHECK_CLANG_MAJOR}, llvm-${INFERCHECK_CLANG_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, zip")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libgtest-dev, librapidcheck-dev")

list(TRANSFORM INFERCHECK_PROGRAMS REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
install(CODE "
  set(programs [==[${program_files}]==])
  set(carried_dir ${INFERCHECK_CARRIED_DIR})
  set(compiled_in libcli11-dev libgtest-dev libgmock-dev nlohmann-json3-dev libclang-rt-${INFERCHECK_CLANG_MAJOR}-dev libstdc++6)
  include([==[${CMAKE_CURRENT_LIST_DIR}/CarryLibraries.cmake]==])"
  COMPONENT carried EXCLUDE_FROM_ALL)

include(CPack)
