infercheck_layer(working USES infercheck_fuzz infercheck_protocol
  PRIVATE infercheck_snippets infercheck_tables ${CMAKE_DL_LIBS} EXCLUDE main.cpp standalone/)

# The tasks are one unit, apart from what the timer and exported fuzzers take too.
set_target_properties(infercheck_working PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB sources *.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP tasks)
set_source_files_properties(channel.cpp isolation.cpp library.cpp loaded.cpp own_model.cpp stored_case.cpp
  PROPERTIES UNITY_GROUP loading)

# A program that loads operators. Their libraries take the whole host from it, and their models any part of the
# reference engine.
function(infercheck_loader name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:infercheck_host> $<TARGET_OBJECTS:infercheck_reference>
    $<TARGET_OBJECTS:infercheck_core>)
  target_link_libraries(${name} PRIVATE infercheck_working)
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  set_target_properties(${name} PROPERTIES
    ENABLE_EXPORTS ON
    RUNTIME_OUTPUT_DIRECTORY "${INFERCHECK_LIBEXEC_DIR}")
endfunction()

# These carry AddressSanitizer's runtime for the libraries that they load, but their own code is not instrumented.
infercheck_loader(infercheck-worker main.cpp)
target_link_options(infercheck-worker PRIVATE -fsanitize=address)

infercheck_loader(infercheck-fuzzer standalone/main.cpp standalone/static_fmt.cpp)
target_link_options(infercheck-fuzzer PRIVATE -fsanitize=address)
add_dependencies(infercheck-worker infercheck-fuzzer)
