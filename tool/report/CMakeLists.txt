find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.68)

infercheck_layer(report UNITY USES infercheck_config infercheck_tree infercheck_system
  PRIVATE infercheck_protocol nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::glib)
target_compile_definitions(infercheck_report PRIVATE "INFERCHECK_VERSION=\"${PROJECT_VERSION}\"")

# The page's style and scripts are compiled in, so that a report is one file.
foreach(asset IN ITEMS page.css widgets.js findings.js operators.js charts.js page.js)
  file(READ "page/${asset}" ${asset})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${asset}")
endforeach()
configure_file(page/page.html.in page.inc @ONLY)
target_include_directories(infercheck_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
