find_library(LIBCSV csv REQUIRED)
infercheck_layer(tables USES infercheck_core PRIVATE ${LIBCSV})
