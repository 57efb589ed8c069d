infercheck_layer(working USES infercheck_fuzz infercheck_protocol PRIVATE ${CMAKE_DL_LIBS} EXCLUDE main.cpp)

# The worker carries AddressSanitizer's runtime for the libraries that it loads, but its own code is not
# instrumented. Those libraries take the whole host from it, and their models the reference engine.
add_executable(infercheck-worker main.cpp $<TARGET_OBJECTS:infercheck_host>
  $<TARGET_OBJECTS:infercheck_reference> $<TARGET_OBJECTS:infercheck_core>)
# A user's model may call any part of these layers.
target_sources(infercheck-worker PRIVATE $<TARGET_OBJECTS:infercheck_core> $<TARGET_OBJECTS:infercheck_reference>)
target_link_libraries(infercheck-worker PRIVATE infercheck_working)
target_link_options(infercheck-worker PRIVATE -fsanitize=address)
set_target_properties(infercheck-worker PROPERTIES
  ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_LIBEXEC_DIR}")
