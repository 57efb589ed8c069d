find_package(nlohmann_json REQUIRED)
infercheck_layer(protocol USES infercheck_core PRIVATE nlohmann_json::nlohmann_json)
