infercheck_layer(properties USES infercheck_core infercheck_host infercheck_reference EXCLUDE suite/)

if(INFERCHECK_BUILD_TESTS)
  add_subdirectory(suite)
endif()
