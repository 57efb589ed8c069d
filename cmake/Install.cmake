# Two components: `command`, and `development` for find_package. The folder names are fixed, since the command
# finds its files relative to itself.
set(INFERCHECK_CARRIED_DIR libexec/infercheck/lib)

# Sets `result` to the programs under `folder` that are built into libexec.
function(infercheck_find_workers result folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(output ${target} RUNTIME_OUTPUT_DIRECTORY)
    if(output STREQUAL INFERCHECK_LIBEXEC_DIR)
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    infercheck_find_workers(${result} "${child}")
  endforeach()
  return(PROPAGATE ${result})
endfunction()

# The tool goes beside its workers, and the launcher takes its place in bin.
function(infercheck_install_programs)
  set_property(TARGET ${ARGN} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/lib")
  set_property(TARGET infercheck_launcher APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../${INFERCHECK_CARRIED_DIR}")
  install(TARGETS ${ARGN} DESTINATION libexec/infercheck COMPONENT command)
  install(TARGETS infercheck_launcher EXPORT infercheck DESTINATION bin COMPONENT command)
endfunction()

# The build's share folder, with what its links lead to in their place.
function(infercheck_install_share)
  file(GLOB_RECURSE entries RELATIVE "${INFERCHECK_SHARE_DIR}" "${INFERCHECK_SHARE_DIR}/*")
  set(without_links "")
  foreach(entry IN LISTS entries)
    if(NOT IS_SYMLINK "${INFERCHECK_SHARE_DIR}/${entry}")
      continue()
    endif()
    list(APPEND without_links REGEX "/share/infercheck/${entry}$" EXCLUDE)
    file(REAL_PATH "${INFERCHECK_SHARE_DIR}/${entry}" source)
    set(unused PATTERN CMakeLists.txt EXCLUDE PATTERN generate EXCLUDE)
    if(NOT entry STREQUAL "ops")
      list(APPEND unused PATTERN "*.cpp" EXCLUDE)
    endif()
    install(DIRECTORY "${source}/" DESTINATION "share/infercheck/${entry}" COMPONENT command ${unused})
  endforeach()
  install(DIRECTORY "${INFERCHECK_SHARE_DIR}/" DESTINATION share/infercheck COMPONENT command ${without_links})
  install(FILES README.md DESTINATION share/doc/infercheck COMPONENT command)
  install(DIRECTORY docs examples ci-templates DESTINATION share/doc/infercheck COMPONENT command
    USE_SOURCE_PERMISSIONS)
endfunction()

function(infercheck_describe_installed_libraries)
  target_include_directories(infercheck_core INTERFACE "$<INSTALL_INTERFACE:include/infercheck>")
  file(STRINGS host/include_roots.txt roots)
  foreach(root IN LISTS roots)
    target_include_directories(infercheck_cann INTERFACE "$<INSTALL_INTERFACE:share/infercheck/host/${root}>")
  endforeach()

  # No header uses fmt, so naming the file leaves a project free to have no fmt, or another version.
  get_target_property(fmt_file fmt::fmt LOCATION)
  get_target_property(links infercheck_core INTERFACE_LINK_LIBRARIES)
  string(REPLACE "fmt::fmt" "$<BUILD_INTERFACE:fmt::fmt>;$<INSTALL_INTERFACE:${fmt_file}>" links "${links}")
  set_property(TARGET infercheck_core PROPERTY INTERFACE_LINK_LIBRARIES "${links}")

  # An export renames a target inside a generator expression only if it is marked.
  get_target_property(links infercheck_reference INTERFACE_LINK_LIBRARIES)
  string(REPLACE ",infercheck_models>" ",$<TARGET_NAME:infercheck_models>>" links "${links}")
  set_property(TARGET infercheck_reference PROPERTY INTERFACE_LINK_LIBRARIES "${links}")
endfunction()

function(infercheck_install_development)
  set(package lib/cmake/infercheck)
  list(TRANSFORM INFERCHECK_PUBLIC_LAYERS PREPEND infercheck_ OUTPUT_VARIABLE libraries)
  install(TARGETS ${libraries} EXPORT infercheck DESTINATION lib/infercheck COMPONENT development)
  install(DIRECTORY core host reference properties DESTINATION include/infercheck COMPONENT development
    FILES_MATCHING PATTERN "*.h" REGEX "/host/(include|api)$" EXCLUDE)
  install(DIRECTORY properties/suite DESTINATION ${package} COMPONENT development)
  install(EXPORT infercheck NAMESPACE infercheck:: FILE infercheckTargets.cmake DESTINATION ${package}
    COMPONENT development)

  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(infercheckConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/infercheckConfig.cmake "${PROJECT_BINARY_DIR}/infercheckConfigVersion.cmake"
    cmake/InfercheckLaws.cmake cmake/laws_main.cpp.in DESTINATION ${package} COMPONENT development)
endfunction()

set(INFERCHECK_PROGRAMS infercheck)
infercheck_find_workers(INFERCHECK_PROGRAMS "${PROJECT_SOURCE_DIR}")
infercheck_install_programs(${INFERCHECK_PROGRAMS})
infercheck_install_share()
infercheck_describe_installed_libraries()
infercheck_install_development()
