find_package(tomlplusplus REQUIRED)
infercheck_layer(config USES infercheck_core PRIVATE tomlplusplus::tomlplusplus)
