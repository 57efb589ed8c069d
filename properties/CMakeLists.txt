infercheck_layer(properties UNITY USES infercheck_core infercheck_host infercheck_reference EXCLUDE suite/)
add_subdirectory(suite)
