find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
infercheck_unit_test(report infercheck_report infercheck_system nlohmann_json::nlohmann_json pugixml::pugixml)
