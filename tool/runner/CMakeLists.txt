find_library(LIBCSV csv REQUIRED)
infercheck_layer(runner
  USES infercheck_gate infercheck_protocol infercheck_reference infercheck_tree infercheck_system
  PRIVATE ${LIBCSV})
