infercheck_layer(reference UNITY USES infercheck_core EXCLUDE models/)
add_subdirectory(models)

# Nothing names a model's symbols, so whoever links this layer takes the whole archive of them.
target_link_libraries(infercheck_reference INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,infercheck_models>")
