add_subdirectory(system)
add_subdirectory(tree)
add_subdirectory(report)
