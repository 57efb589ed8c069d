find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
infercheck_layer(suite USES infercheck_properties rapidcheck GTest::gtest)
