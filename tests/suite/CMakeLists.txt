# Operators that each break one property. Their suite is meant to fail, so suite_test runs it and ctest does not.
infercheck_add_laws(wrong_laws SOURCES wrong/operators.cpp PROTOS wrong/operators.cpp SANITIZE)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "")

infercheck_unit_test(suite infercheck_system)
target_compile_definitions(suite_test PRIVATE "WRONG_LAWS=\"$<TARGET_FILE:wrong_laws>\"")
add_dependencies(suite_test wrong_laws)
