find_package(tomlplusplus REQUIRED)
infercheck_layer(gate USES infercheck_core PRIVATE tomlplusplus::tomlplusplus)
