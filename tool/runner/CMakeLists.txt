find_package(tomlplusplus REQUIRED)
find_library(LIBCSV csv REQUIRED)
infercheck_layer(runner
  USES infercheck_protocol infercheck_tree infercheck_system
  PRIVATE tomlplusplus::tomlplusplus ${LIBCSV})
