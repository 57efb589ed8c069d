# C++17 on the CANN headers alone, as in a real CANN build. An object library keeps the registrations, which
# nothing refers to by name.
file(GLOB sources CONFIGURE_DEPENDS */*_infershape.cpp)
add_library(infercheck_ops OBJECT ${sources})
set_target_properties(infercheck_ops PROPERTIES CXX_STANDARD 17)
target_link_libraries(infercheck_ops PRIVATE infercheck_cann)
