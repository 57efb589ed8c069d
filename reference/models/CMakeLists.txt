infercheck_layer(models UNITY PRIVATE infercheck_core)

# Headers only: linking the reference layer back would list this archive twice.
target_include_directories(infercheck_models PRIVATE
  "$<TARGET_PROPERTY:infercheck_reference,INCLUDE_DIRECTORIES>")
target_compile_definitions(infercheck_models PRIVATE INFERCHECK_SHIPPED_MODEL=true)
