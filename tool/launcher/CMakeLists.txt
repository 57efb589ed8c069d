# It is installed as bin/infercheck, and must start where the system's libstdc++ is too old for the tool.
add_executable(infercheck_launcher main.cpp)
target_link_libraries(infercheck_launcher PRIVATE infercheck_system)
target_link_options(infercheck_launcher PRIVATE -static-libstdc++ LINKER:--as-needed,--gc-sections)
set_target_properties(infercheck_launcher PROPERTIES OUTPUT_NAME infercheck EXPORT_NAME infercheck)
add_dependencies(infercheck infercheck_launcher)
