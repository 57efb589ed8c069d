find_package(nlohmann_json REQUIRED)
infercheck_layer(compile UNITY USES infercheck_cache infercheck_tree
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# A build must know which symbols a worker gives its plugins, without linking the host or loading anything.
set(host_symbols "${INFERCHECK_SHARE_DIR}/host_symbols.txt")
add_custom_command(OUTPUT "${host_symbols}" DEPENDS infercheck_host infercheck_reference infercheck_core VERBATIM
  COMMAND "${CMAKE_NM}" --extern-only --defined-only --portability "$<TARGET_FILE:infercheck_host>"
          "$<TARGET_FILE:infercheck_reference>" "$<TARGET_FILE:infercheck_core>" > "${host_symbols}")
add_custom_target(infercheck_host_symbols DEPENDS "${host_symbols}")
add_dependencies(infercheck_compile infercheck_host_symbols)
